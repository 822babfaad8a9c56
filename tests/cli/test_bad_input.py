"""Each case runs in a process of its own, under caps on memory and on processor time."""

import json
import os
import subprocess
import sys
from codecs import BOM_UTF8
from random import Random

import pytest

from tests.cli.samples import BAD_ISL, CLEAN, COMMAND, ERROR

resource = pytest.importorskip("resource")

MEMORY_BYTES = 1 << 30
CPU_SECONDS = 20
HEAD = "#version 450\n"
DEEP = 20_000


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def capped(*arguments):
    # The clock only catches waiting, as for a pipe; a busy machine does not use up processor time.
    done = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, preexec_fn=cap, timeout=120)
    assert done.returncode in (0, 1, 2) and "Traceback" not in done.stderr, (done.returncode, done.stderr[-2000:])
    return done


def checked(*paths):
    return json.loads(capped("check", "--format", "json", *paths).stdout)


def in_main(body):
    return f"{HEAD}uniform float u;\nout float x;\nvoid main() {{\n{body}\n}}\n"


def chain(first, following, count):
    return first + "".join(following.format(n=n, before=n - 1) for n in range(1, count))


PAST_A_LIMIT = {
    "parentheses.frag": (in_main("x = " + "(" * DEEP + "u" + ")" * DEEP + ";"), "256"),
    "unclosed.frag": (in_main("x = " + "(" * DEEP), "256"),
    "blocks.frag": (in_main("{" * DEEP + "}" * DEEP), "256"),
    "indexes.frag": (in_main("int a[1]; x = " + "a[" * DEEP + "0" + "]" * DEEP + ";"), "256"),
    "signs.frag": (in_main("x = " + "- " * DEEP + "u;"), "256"),
    "ifs.frag": (in_main("if (u > 0.0) " * DEEP + "x = u;"), "256"),
    "whiles.frag": (in_main("while (u > 0.0) " * DEEP + "x = u;"), "256"),
    "dimensions.frag": (in_main("float a" + "[1]" * DEEP + ";"), "256"),
    "struct-chain.frag": (chain(HEAD + "struct S0 { int a; };\n", "struct S{n} {{ S{before} a; }};\n", DEEP), "256"),
    "conditionals.frag": (HEAD + "#if 1\n" * DEEP + "#endif\n" * DEEP, "256"),
    "condition.frag": (HEAD + "#if " + "(" * DEEP + "1" + ")" * DEEP + "\n#endif\n", "256"),
    "macro-calls.frag": (in_main("#define F(a) a\nx = " + "F(" * DEEP + "u" + ")" * DEEP + ";"), "256"),
    "doubling.frag": (
        chain(HEAD + "#define A0 1\n", "#define A{n} A{before}+A{before}\n", 60) + "int x = A59;",
        "2,000,000",
    ),
    "squaring.frag": (HEAD + "#define D(a) a+a+a+a\nint x = " + "D(" * 40 + "1" + ")" * 40 + ";", "2,000,000"),
    "pasting.frag": (HEAD + "#define P(a) a##a\n#define D(a) P(a)\nint " + "D(" * 60 + "x" + ")" * 60 + ";", ""),
    "itself.frag": (HEAD + '#include "itself.frag"\n', "64"),
    "large.frag": (HEAD + " " * (8 << 20), "8 MiB"),
    "parentheses.isl": ("{ [i] : " + "(" * DEEP + "i > 0" + ")" * DEEP + " }", "256"),
    "tuples.isl": ("{ " + "[" * DEEP + "]" * DEEP + " }", "256"),
    "tree.isl": ('{ domain: "{ S[] }", child: ' + '{ mark: "m", child: ' * 2000 + "{ leaf }" + "}" * 2001, "256"),
}
ORDINARY = {
    "sum.frag": in_main("x = " + " + ".join(["u"] * 5000) + ";"),
    "else-if.frag": in_main(" else ".join(f"if (u < {n}.0) x = u;" for n in range(1000))),
    "nested.frag": in_main("x = " + "(" * 250 + "u" + ")" * 250 + ";"),
    "nested-loops.frag": in_main("do { " * 250 + "x = u;" + " } while (x < u);" * 250),
    "recursive-macro.frag": in_main("#define u (u + y)\n#define y u\nx = u;"),
    "table.frag": in_main("float t[] = float[](" + ", ".join(["0.5"] * 20_000) + "); x = t[int(u)];"),
    "sum.isl": "{ [i] : " + " + ".join(["i"] * 5000) + " > 0 }",
    "empty.frag": "",
}
HUGE = {
    "integer.frag": in_main("int i = " + "9" * 100_000 + "; x = i;"),
    "hexadecimal.frag": in_main("x = 0x" + "f" * 100_000 + ";"),
    "float.frag": in_main("x = " + "9" * 100_000 + ".0 + 1e" + "9" * 10_000 + ";"),
    "shift.frag": in_main("x = (1 << 2000000000) + pow(9.0, 1e30) + ldexp(1.0, 2000000000);"),
    "directives.frag": f"#version {'4' * 9000}\n#if 1 << {'9' * 9000}\n#endif\n#line {'9' * 9000}\n",
    "array.frag": in_main("float a[2000000000]; a[1] = u; x = a[1];"),
    "arrays.frag": HEAD + "layout(location = 0) in mat4 a[2000000000];\n"
    "layout(binding = 0) uniform sampler2D s[2000000000];\n"
    "layout(std430) buffer B { float b[2000000000][2000000000]; };\nlayout(location = 0) uniform vec4 c[2000000000];\n",
    "constructor.frag": HEAD + "const float a[2000000000] = float[2000000000](1.0);\n",
    "structs.frag": chain(HEAD + "struct S0 { float a; };\n", "struct S{n} {{ S{before} a, b; }};\n", 60)
    + "layout(std140) uniform B { S59 s; };\nlayout(location = 0) in S59 t;\n"
    "void main() { S59 a; if (a == s) discard; }\n",
    "loops.frag": in_main("for (int i = 0; i < 2000000000; i++) " * 30 + "x += u;"),
    "name.frag": in_main("x = " + "n" * 1_000_000 + ";"),
    "no-semicolons.frag": in_main("x = u\n" * 5000),
    "power.isl": "{ [i] : i = 9^9999999 }",
    "integer.isl": "{ [i] : i = " + "9" * 100_000 + " }",
    "matrix.polylib": "2000000000 2000000000\n1 1\n",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_gets_one_error_that_names_it(project, name):
    text, limit = PAST_A_LIMIT[name]
    project.write(name, text)
    (finding,) = checked(name)
    assert finding["code"] == "limit-exceeded" and limit in finding["message"]


def test_long_flat_chains_are_ordinary(project):
    for name, text in ORDINARY.items():
        project.write(name, text)
    assert [finding for finding in checked() if finding["severity"] == "error"] == []


@pytest.mark.parametrize("name", HUGE)
def test_huge_numbers_and_sizes_get_a_verdict_in_few_words(project, name):
    project.write(name, HUGE[name])
    for finding in checked(name):
        assert finding["code"] != "internal-error" and len(finding["message"]) < 2000, finding["message"][:300]


def test_format_ends_on_all_of_these_and_changes_only_white_space(project):
    texts = {name: text for name, (text, _) in PAST_A_LIMIT.items()} | ORDINARY | HUGE
    paths = {project.write(name, text): text for name, text in texts.items()}
    assert "8 MiB" in capped("format").stderr
    assert not [path for path, text in paths.items() if "".join(path.read_text().split()) != "".join(text.split())]


@pytest.mark.parametrize("command", [["outline"], ["dump", "--nodes"]])
@pytest.mark.parametrize("name", ["else-if.frag", "sum.frag", "sum.isl"])
def test_the_other_commands_take_long_chains(project, command, name):
    project.write(name, ORDINARY[name])
    assert capped(*command, name).returncode == 0


def test_an_include_cycle_is_refused_unless_it_is_guarded(project):
    project.write("a.frag", HEAD + '#include "b.glsl"\n')
    project.write("b.glsl", '#include "c.glsl"\n#include "c.glsl"\n')
    project.write("c.glsl", '#include "b.glsl"\n')
    assert {finding["code"] for finding in checked()} == {"limit-exceeded"}
    project.write("c.glsl", '#ifndef C\n#define C\n#include "b.glsl"\n#endif\n')
    assert checked() == []


def test_includes_that_double_at_each_level_are_refused(project):
    project.write("a.frag", HEAD + '#include "1.glsl"\n')
    for level in range(1, 40):
        project.write(f"{level}.glsl", f'#include "{level + 1}.glsl"\n' * 2)
    project.write("40.glsl", "\n")
    assert [finding["code"] for finding in checked("a.frag")] == ["limit-exceeded"]


def test_binary_and_utf_16_files_are_called_that(project):
    project.write("binary.frag", Random(1).randbytes(50_000))
    project.write("spirv.frag", b"\x03\x02\x23\x07\x00\x00\x01\x00" * 10)
    for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
        project.write(f"wide-{encoding}.frag", CLEAN.encode(encoding))
    project.write("wide.isl", BAD_ISL.encode("utf-16"))
    findings = checked()
    assert len(findings) == 6
    for finding in findings:
        assert ("UTF-16" if "wide" in finding["file"] else "binary") in finding["message"]


def test_only_regular_files_are_read(project):
    os.mkfifo("pipe.glsl")
    os.mkdir("folder.glsl")
    os.symlink("loop.glsl", "loop.glsl")
    causes = {"pipe.glsl": "pipe", "folder.glsl": "folder", "loop.glsl": "links"}
    project.write("a.frag", HEAD + "".join(f'#include "{name}"\n' for name in causes))
    for finding, cause in zip(checked(), causes.values(), strict=True):
        assert finding["file"] == "a.frag" and cause in finding["message"].rpartition(":")[2]
    assert [finding["code"] for finding in checked("pipe.glsl", "loop.glsl")] == ["unreadable-file"] * 2


def test_a_walk_ends_in_spite_of_links_that_loop(project):
    project.write("sub/a.frag", ERROR)
    os.symlink("..", "sub/up")
    os.symlink("ping", "pong")
    os.symlink("pong", "ping")
    assert [finding["file"] for finding in checked()] == ["sub/a.frag"]


def test_endless_standard_input_is_refused(project):
    with subprocess.Popen(
        [*COMMAND, "check", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, preexec_fn=cap, bufsize=0
    ) as process:
        with pytest.raises(BrokenPipeError):
            for _ in range(1000):
                process.stdin.write(b" " * (1 << 20))
        assert b"8 MiB" in process.stdout.read()


@pytest.mark.parametrize(
    ("suffix", "text"), [(".frag", ERROR.replace("void", "// cafe\nvoid")), (".isl", "# cafe\n" + BAD_ISL)]
)
def test_how_a_file_was_saved_and_named_changes_nothing(project, suffix, text):
    data = text.encode()
    savings = {
        "plain": data,
        "bom": BOM_UTF8 + data,
        "crlf": data.replace(b"\n", b"\r\n"),
        "cr": data.replace(b"\n", b"\r"),
        "latin-1": data.replace(b"cafe", b"caf\xe9"),
        "no last newline": data.rstrip(),
        "mes shaders/été": data,
    }
    for name, content in savings.items():
        project.write(name + suffix, content)
    project.write("UPPER" + suffix.upper(), data)
    findings = checked()
    assert len({finding.pop("file") for finding in findings}) == len(savings) + 1
    assert findings == [findings[0]] * (len(savings) + 1) and findings[0]["code"] == "unknown-name"
