import os
import shutil
import subprocess
from codecs import BOM_UTF8

import pytest

from polyshade.cli.commands import format as format_command
from polyshade.cli.rewriting import Rewrite, save_all
from tests.cli.samples import CLEAN, ERROR, FIXABLE, FIXED

MESSY = CLEAN.replace("    color = ", "color=")
COMMANDS = pytest.mark.parametrize(
    ("command", "before", "after"),
    [(["check", "--fix"], FIXABLE, FIXED), (["format"], MESSY, CLEAN)],
    ids=["fix", "format"],
)
SAVINGS = {
    "plain": lambda data: data,
    "bom": lambda data: BOM_UTF8 + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "mixed": lambda data: data.replace(b"\n", b"\r\n", 2),
    "latin-1": lambda data: data.replace(b"void", b"// caf\xe9 \xff\xc3 \xf0\x9f\x98\x80\nvoid"),
    "no last newline": lambda data: data.rstrip(),
}


@COMMANDS
@pytest.mark.parametrize("saving", SAVINGS)
def test_every_other_byte_is_kept(project, command, before, after, saving):
    before, after = (SAVINGS[saving](text.encode()) for text in (before, after))
    path = project.write("é a.frag", before)
    assert project.run(*command).status == 0
    assert path.read_bytes() == after
    assert project.run(*command, "-", stdin=before)[:2] == (0, after)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@COMMANDS
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_diff_changes_nothing_and_applies(project, command, before, after, saving):
    before, after = (SAVINGS[saving](text.encode()) for text in (before, after))
    path = project.write("sub/é a.frag", before)
    result = project.run(command[0], "--diff")
    assert result.status == 1 and path.read_bytes() == before
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply", "-p0"], input=result.data, check=True)
    assert path.read_bytes() == after
    assert project.run(command[0], "--diff")[:2] == (0, b"")


@COMMANDS
def test_links_and_permissions_stay_and_a_right_file_is_not_touched(project, command, before, after):
    path, right = project.write("real/a.frag", before), project.write("b.frag", after)
    path.chmod(0o640)
    (project.folder / "link.frag").symlink_to(path)
    inode = right.stat().st_ino
    assert project.run(*command).status == 0
    assert (project.folder / "link.frag").is_symlink() and path.read_text() == after
    assert (path.stat().st_mode & 0o777, right.stat().st_ino) == (0o640, inode)


@COMMANDS
@pytest.mark.parametrize(("error", "status"), [(OSError(28, "No space left on device"), 2), (KeyboardInterrupt(), 130)])
def test_a_write_that_fails_leaves_the_file_whole(project, monkeypatch, command, before, after, error, status):
    def failing(_descriptor):
        raise error

    path = project.write("a.frag", before)
    monkeypatch.setattr(os, "fsync", failing)
    result = project.run(*command)
    assert result.status == status and ("No space left" in result.err) == (status == 2)
    assert "after 1 fix" not in result.err and "1 file changed" not in result.err
    assert path.read_text() == before and os.listdir() == ["a.frag"]


@COMMANDS
def test_a_file_that_cannot_be_read_is_not_written(project, command, before, after):
    path = project.write("a.frag", before.encode("utf-16"))
    for result in (project.run(*command), project.run(*command, "-", stdin=path.read_bytes())):
        assert result.status and "UTF-16" in result.out + result.err
    assert path.read_bytes() == before.encode("utf-16")


def test_a_file_that_someone_saved_meanwhile_is_left(project):
    path = project.write("a.frag", "newer")
    assert save_all([Rewrite(str(path), b"old", b"fixed")]) == []
    assert path.read_text() == "newer"


def test_fixes_are_counted_and_a_guess_is_not_applied(project):
    guess = project.write("a.frag", ERROR)
    script = project.write("b.isl", "{ [i, j] : i == 1 and j == 2 }\n")
    assert "; --fix mends " in project.run("check").err
    result = project.run("check", "--fix")
    assert (result.status, result.err) == (1, "Checked 2 files: 1 error after 2 fixes.\n")
    assert (guess.read_text(), script.read_text()) == (ERROR, "{ [i, j] : i = 1 and j = 2 }\n")


@pytest.mark.parametrize(
    ("body", "is_fixed"),
    [
        ("color = color\n    color += color;", True),
        ("color = color * color\n        color * color;", False),
        ("float a[2]; a = float[2] { 1.0, 2.0 };", False),
        ("if (color.r == 0) discard;", True),
        ("if (color == 0) discard;", False),
    ],
)
def test_a_fix_is_only_made_where_it_surely_mends(project, body, is_fixed):
    text = FIXED.replace("out", "precision mediump float;\nout").replace("color.r = 1.0;", body)
    path = project.write("a.frag", text)
    assert project.run("check", "--fix").status == (0 if is_fixed else 1)
    assert (path.read_text() != text) == is_fixed


def test_a_failure_of_the_formatter_spares_the_other_files(project, monkeypatch):
    def failing(file, *arguments, format_edits=format_command.format_edits):
        return 1 / 0 if file.endswith("a.frag") else format_edits(file, *arguments)

    monkeypatch.setattr(format_command, "format_edits", failing)
    paths = [project.write(name, MESSY) for name in ("a.frag", "b.frag")]
    result = project.run("format")
    assert result.status == 2 and "a.frag: polyshade failed" in result.err
    assert [path.read_text() for path in paths] == [MESSY, CLEAN]


def test_a_header_is_fixed_once_and_only_when_it_is_among_the_files(project):
    header = project.write("lib/common.glsl", "const mediump float ONE = 1;\n")
    for name in ("a.frag", "b.frag"):
        project.write(name, FIXED.replace("void", '#include "lib/common.glsl"\nvoid'))
    assert project.run("check", "--fix", "a.frag", "b.frag").status == 1
    assert header.read_text().endswith("= 1;\n")
    assert project.run("check", "--fix").status == 0
    assert header.read_text().endswith("= 1.0;\n")


def test_format_check_names_the_files_that_would_change(project):
    path = project.write("a.frag", MESSY)
    project.write("b.frag", CLEAN)
    project.write("c.isl", "{[i]:i>0}")
    project.write("d.c", "int main(){return 0;}")
    assert project.run("format", "--check") == (
        1,
        b"a.frag\nc.isl\n",
        "2 files would change; 1 file already formatted.\n",
    )
    assert path.read_text() == MESSY
    result = project.run("format", "c.isl", "d.c")
    assert result.status == 2 and "'d.c': only GLSL and isl" in result.err
    assert (project.folder / "c.isl").read_text() == "{ [i] : i > 0 }"


def test_format_takes_an_indent_and_the_brace_style(project):
    project.write("polyshade.toml", 'brace-style = "next-line"\n')
    assert (
        project.run("format", "--indent", "tab", "-", stdin=b"void f(){\nf();\n}\n").out == "void f()\n{\n\tf();\n}\n"
    )
    project.write("polyshade.toml", 'brace-style = "nextline"\n')
    result = project.run("format", "-", stdin=b"void f(){\nf();\n}\n")
    assert (result.status, result.out) == (2, "") and "next-line" in result.err


@pytest.mark.parametrize(
    ("files", "flags", "indent"),
    [
        ({}, [], "    "),
        ({"polyshade.toml": "indent = 2"}, [], "  "),
        ({"polyshade.toml": 'indent = "tab"'}, ["--indent", "3"], "   "),
        ({".editorconfig": "root = true\n[*.frag]\nindent_style = tab\nindent_size = 2"}, [], "\t"),
        ({".editorconfig": "\ufeff[*]\r\nindent_size = 2\r\n[*.py]\r\nindent_size = 8\r\n"}, [], "  "),
        ({".editorconfig": "root = true\n[*]\nindent_size = unset"}, [], "    "),
        ({".editorconfig": "[*]\nindent_size = 2", "polyshade.toml": "indent = 3"}, [], "   "),
    ],
)
def test_the_indent_comes_from_the_flag_the_settings_or_editorconfig(project, files, flags, indent):
    for name, content in files.items():
        project.write(name, content)
    shader = project.write("deep/a.frag", MESSY)
    assert project.run("format", *flags).status == 0
    assert shader.read_text() == CLEAN.replace("    ", indent)


@pytest.mark.parametrize(
    ("name", "content"), [(".editorconfig", "[*]\nwhat is this"), ("polyshade.toml", "indent = 0")]
)
def test_a_wrong_indent_changes_nothing(project, name, content):
    project.write(name, content)
    shader = project.write("a.frag", MESSY)
    result = project.run("format")
    assert (result.status, shader.read_text()) == (2, MESSY)
    assert name in result.err
