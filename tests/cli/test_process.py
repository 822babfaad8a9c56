"""What needs a real process: signals, pipes, terminals and the pool."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from polyshade.cli import arguments, checking, inputs, pool
from polyshade.cli.findings import outcome_of
from polyshade.workspace.cache.result import result_of
from tests.benchmarks.shaders import includers, shader
from tests.cli.samples import BAD_ISL, COMMAND, ERROR

pty = pytest.importorskip("pty")

TERMINAL = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}


def read_until(descriptor, wanted=None):
    """Without `wanted`, until every process has closed the terminal."""
    seen = b""
    with suppress(OSError):
        while not (wanted and wanted in seen) and (more := os.read(descriptor, 65536)):
            seen += more
    return seen


@pytest.fixture
def on_terminal(project):
    started = []

    def start(*words, **variables):
        ours, theirs = pty.openpty()
        process = subprocess.Popen(
            [*COMMAND, *words],
            stdout=theirs,
            stderr=theirs,
            env=TERMINAL | variables,
            start_new_session=True,
            # A test run in the background inherits SIGINT as ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(theirs)
        started.append((process, ours))
        return process, ours

    yield start
    for process, ours in started:
        process.kill()
        process.wait()
        os.close(ours)


@pytest.fixture
def large_tree(project):
    for seed in range(200):
        project.write(f"s{seed}.frag", shader(1000, seed))


def test_colour_is_only_for_a_terminal_that_wants_it(project, on_terminal):
    project.write("a.frag", ERROR)
    assert b"\x1b[1;31merror[unknown-name]" in read_until(on_terminal("check")[1])
    assert b": error[unknown-name]: " in read_until(on_terminal("check", NO_COLOR="1")[1])
    piped = subprocess.run([*COMMAND, "check"], capture_output=True, env=TERMINAL)
    assert piped.returncode == 1 and b"\x1b" not in piped.stdout + piped.stderr and b"\r" not in piped.stderr


def test_ctrl_c_clears_the_progress_bar_and_ends_every_process(large_tree, on_terminal):
    process, terminal = on_terminal("check")
    assert b"/200 files" in read_until(terminal, b" files")
    os.killpg(process.pid, signal.SIGINT)
    rest = read_until(terminal)
    assert process.wait() == 130
    assert rest.endswith(b"\r\x1b[K") and b"Traceback" not in rest


def test_the_pool_ends_when_its_parent_is_killed(large_tree, on_terminal):
    process, terminal = on_terminal("check")
    for _ in range(3):
        read_until(terminal, b" files")
    process.kill()
    assert b"Traceback" not in read_until(terminal)


@pytest.mark.parametrize("words", [["check"], ["check", "--format", "json"], ["dump", "a.frag", "--tokens"], ["rule"]])
def test_a_closed_pipe_ends_it_without_a_word(project, words):
    project.write("a.frag", ERROR)
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_stream_that_is_closed_from_the_start_does_not_change_the_status(project, descriptor):
    project.write("a.frag", ERROR)
    done = subprocess.run([*COMMAND, "check"], capture_output=True, preexec_fn=lambda: os.close(descriptor))
    assert done.returncode == 1 and b"Traceback" not in done.stdout + done.stderr


def test_output_in_a_narrow_encoding_does_not_fail(project):
    project.write("é色.frag", ERROR)
    done = subprocess.run([*COMMAND, "check"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1 and done.stdout.startswith(rb"\xe9\u8272.frag:4:5")


@pytest.mark.parametrize("start_method", sorted({pool.START_METHOD, "spawn"}))
def test_the_pool_finds_what_one_process_finds(project, monkeypatch, start_method):
    monkeypatch.setattr(pool, "START_METHOD", start_method)
    for name, text in includers(12, 60).items():
        project.write(name, text.replace("texture(", "texure(").replace("uv0)", "uv0 * SCALE)"))
    project.write("set.isl", BAD_ISL)
    project.write("empty.isl", "{ [i] : 3 < i < 2 }")
    gathered = inputs.gather(arguments.parse(["check", "-DSCALE=2.0"]), [])
    pooled = outcome_of(
        pool.check_in_pool(gathered, gathered.files, 3, lambda: None, None, {}), gathered.workspace.lines
    )
    assert pooled == checking.check_all(gathered, in_one_process=True)
    assert max(len(finding.included_from) for finding in pooled.findings) == 12


@pytest.mark.skipif(sys.platform != "linux", reason="the fault is handed down by forking")
def test_a_process_that_dies_costs_one_file(project, monkeypatch):
    def dying(workspace, file):
        return os._exit(9) if file.endswith("3.frag") else result_of(workspace, file)

    monkeypatch.setattr(pool, "result_of", dying)
    for number in range(10, 40):
        project.write(f"{number}.frag", ERROR)
    gathered = inputs.gather(arguments.parse(["check"]), [])
    found = outcome_of(
        pool.check_in_pool(gathered, gathered.files, 2, lambda: None, None, {}), gathered.workspace.lines
    )
    assert [one.code for one in found.findings] == [
        "internal-error" if n % 10 == 3 else "unknown-name" for n in range(10, 40)
    ]
