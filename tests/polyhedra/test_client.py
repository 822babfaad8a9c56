import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from polyshade.polyhedra import Budget, QueryFailed
from polyshade.polyhedra.client import Client

QUERIES = """
import os, time
from polyshade.polyhedra import isl, query

@query
def show(reader, text):
    return str(getattr(isl, reader).read_from_str(isl.DEFAULT_CONTEXT, text))

@query
def process_id(_):
    return os.getpid()

@query
def nonce(_):
    return os.urandom(8)

@query
def wait(seconds):
    time.sleep(seconds)
    return "done"

@query
def work(count, _):
    return sum(isl.Val.one(isl.DEFAULT_CONTEXT).is_one() for _ in range(count))

@query
def count_points(size):
    return isl.Set(f"{{ [i, j, k] : 0 <= i, j, k < {size} }}").count_val().to_python()

@query
def allocate(size):
    return len(bytearray(size))
"""


@pytest.fixture
def ask(tmp_path, monkeypatch):
    pytest.importorskip("islpy")
    (tmp_path / "probes.py").write_text(QUERIES)
    monkeypatch.syspath_prepend(tmp_path)
    client = Client(seconds=0.5, cache_bytes=5000)
    yield lambda name, *arguments: client.ask(("probes", name, arguments, {}))
    client.stop()


def test_one_worker_answers_many_queries(ask):
    assert ask("show", "Set", "{ [i] : 2i = 4 }").value == "{ [i = 2] }"
    assert ask("process_id", 1).value == ask("process_id", 2).value != os.getpid()


@pytest.mark.parametrize(
    ("reader", "text", "failure"), [("Set", "{ [i] : i = 9^99999999 }", "budget"), ("Schedule", "domain: 5", "crash")]
)
def test_worker_is_replaced(ask, reader, text, failure):
    before = ask("process_id", 1).value
    assert ask("show", reader, text).failure == failure
    assert ask("process_id", 2).value not in (None, before)


def test_waiting_for_the_processor_costs_no_budget(ask):
    assert ask("wait", 0.6).value == "done"


def test_a_budget_charges_each_query_once_and_cached_answers_too(ask):
    for _ in range(2):
        with Budget(15_000) as budget:
            answers = [ask("work", 10_000, name).failure for name in "aabca"]
        assert answers == [None, None, None, "budget", None]
        assert len(budget.unanswered) == 1
    assert ask("work", 10_000, "c").value == 10_000


def test_a_query_costs_the_same_whatever_came_before_it(ask):
    costs = set()
    for spaces in range(4):
        with Budget(float("inf")) as budget:
            ask("show", "Set", "[n] -> { [i] : exists e : 0 < i = 3e < n }" + " " * spaces)
        costs.add(budget.spent)
        ask("count_points", 5 + spaces)
    assert len(costs) == 1


def test_a_query_out_of_steps_gives_no_partial_result_and_spares_the_worker(ask, monkeypatch):
    monkeypatch.setattr("polyshade.polyhedra.client.ISL_STEPS", 5000)
    before = ask("process_id", 1).value
    assert ask("count_points", 3).value == 27
    assert ask("count_points", 1000) == (None, "budget", "5,000 steps")
    assert ask("process_id", 2).value == before


def test_worker_killed_while_idle_loses_no_answer(ask):
    worker = ask("process_id", 1).value
    os.kill(worker, 9)
    os.waitpid(worker, 0)
    assert ask("show", "Val", "2/4").value == "1/2"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_memory_budget(ask):
    assert ask("allocate", 2 << 30).failure == "budget"
    assert ask("allocate", 10).value == 10


def test_refusal_has_isls_first_message(ask):
    assert ask("show", "Set", "{ [i] : j > 0 }") == (None, "refused", "unknown identifier")


def test_bug_in_a_query_is_raised(ask):
    with pytest.raises(QueryFailed, match="NoSuchClass"):
        ask("show", "NoSuchClass", "")


def test_cache_keeps_recent_answers_only(ask):
    kept, dropped = ask("nonce", "kept"), ask("nonce", "dropped")
    for number in range(40):
        ask("nonce", number)
        assert ask("nonce", "kept") == kept
    assert ask("nonce", "dropped") != dropped


def test_threads_get_their_own_answers(ask):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda number: ask("show", "Val", f"{2 * number}/2").value, range(100))
    assert list(answers) == [str(number) for number in range(100)]


def test_files_in_the_current_folder_are_not_imported(ask, tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "islpy.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path / "project")
    assert ask("show", "Val", "1").value == "1"


def test_without_islpy(ask, monkeypatch):
    monkeypatch.setitem(sys.modules, "islpy", None)
    assert ask("show", "Val", "1").failure == "missing"


def test_islpy_that_fails_to_load(ask, tmp_path):
    (tmp_path / "islpy.py").write_text("raise ImportError")
    assert ask("show", "Val", "1").failure == "missing"


def run(script, tmp_path, **options):
    command = [sys.executable, "-c", f"import os, sys; sys.path.append({str(tmp_path)!r}); import probes\n{script}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True, **options).stdout.split()


def test_parent_never_imports_islpy(ask, tmp_path):
    script = "print('subprocess' in sys.modules, probes.show('Val', '1'), 'islpy' in sys.modules)"
    assert run(script, tmp_path) == ["False", "1", "False"]


def test_forked_child_has_its_own_worker(ask, tmp_path):
    script = """
first = probes.process_id(1)
if os.fork() == 0:
    print(probes.process_id(2) not in (None, first))
    sys.exit()
os.wait()
print(probes.process_id(3) == first)
"""
    assert run(script, tmp_path) == ["True", "True"]


def test_worker_ends_with_its_parent(ask, tmp_path):
    # The worker inherits the pipe of standard error, which `run` reads to its end.
    script = "import subprocess; keep = os.dup(2)\n" + (
        "start = subprocess.Popen; subprocess.Popen = lambda *a, **k: start(*a, **k, pass_fds=[keep])\n"
        "print(probes.show('Val', '1'), flush=True); os._exit(0)"
    )
    assert run(script, tmp_path) == ["1"]
