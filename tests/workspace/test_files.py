import os

import pytest

from polyshade.source.limits import FILE_BYTES

SHADER = "#version 450\n// note\nvoid main() { wrong; }\n"
INCLUDER = '#version 450\n#include "a.glsl"\nvoid main() {}\n'
posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")


@pytest.mark.parametrize(
    "data",
    [
        SHADER.encode(),
        SHADER.encode("utf-8-sig"),
        SHADER.replace("\n", "\r\n").encode(),
        SHADER.replace("\n", "\r").encode(),
        SHADER.replace("note", "caf\xe9 \xff").encode("latin-1"),
        SHADER.replace("note", "caf\xe9 \U0001f600").encode(),
        SHADER.rstrip().encode(),
    ],
)
def test_a_file_as_people_save_it(project, data):
    files = project({"d\xe9j\xe0 vu/A.FRAG": data})
    (found,) = files.diagnostics("d\xe9j\xe0 vu/A.FRAG")
    source = files.workspace.source(found.span.file)
    assert source.lines.position(found.span.start) == (2, 14)
    assert source.encoded(source.text.replace("wrong", "right")) == data.replace(b"wrong", b"right")


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (SHADER.encode("utf-16"), "unreadable-file", "UTF-16"),
        (SHADER.encode("utf-16-be"), "unreadable-file", "UTF-16"),
        (b"\x03\x02\x23\x07\0\0\1\0", "unreadable-file", "binary"),
        (b" " * (FILE_BYTES + 1), "limit-exceeded", "8 MiB"),
    ],
    ids=range(4),
)
def test_what_is_no_text_is_refused_with_the_cause(project, data, code, cause):
    files = project({"a.glsl": data, "main.frag": INCLUDER})
    (found,), (included,) = files.diagnostics("a.glsl"), files.diagnostics("main.frag")
    assert (found.code, included.code) == (code, code if code == "limit-exceeded" else "include-not-found")
    assert cause in found.message and cause in included.message
    files.workspace.set_buffer("-", data)
    assert [one.code for one in files.workspace.check("-").diagnostics] == [code]


@posix
@pytest.mark.parametrize(
    ("make", "cause"),
    [(os.mkdir, "folder"), (lambda path: os.mkfifo(path), "pipe"), (lambda path: os.symlink(path, path), "links")],
)
def test_includes_read_regular_files_only(project, make, cause):
    files = project({"main.frag": INCLUDER})
    make(files.path("a.glsl"))
    (found,) = files.diagnostics("main.frag")
    assert cause in found.message
    assert files.names(files.workspace.files()) == ["main.frag"]


@posix
def test_links(project):
    files = project({"real/deep/main.frag": INCLUDER.replace("a.glsl", "../a.glsl"), "real/a.glsl": ""})
    os.symlink(files.folder, files.path("real/loop"))
    os.symlink(files.path("real/deep"), files.path("short"))
    assert files.names(files.workspace.files()) == ["real/a.glsl", "real/deep/main.frag"]
    assert files.found("short/main.frag") == []


def test_a_missing_file(project):
    assert project({}).found("a.frag") == ["a.frag:1 unreadable-file"]


def test_a_walk_honours_gitignore_and_excludes(project):
    taken = ["a.frag", "keep.gen.frag", "sub/build/a.frag", "sub/b.gen.frag"]
    left = ["a.gen.frag", "build/a.frag", "sub/local.frag", "third/x/a.frag", "node_modules/a.frag", ".cache/a.frag"]
    files = project(
        dict.fromkeys([*taken, *left, "mine.frag"], SHADER)
        | {
            ".gitignore": b"\xef\xbb\xbf/build/\r\n*.gen.frag\r\n!keep.gen.frag\r\nbad\\\r\n",
            "sub/.gitignore": "local.frag\n!b.gen.frag\n",
            ".git/info/exclude": "mine.frag",
            "polyshade.toml": 'exclude = ["third"]',
        }
    )
    assert files.names(files.workspace.files()) == sorted(taken)
    assert files.names(files.workspace.files([files.path("sub")])) == ["sub/b.gen.frag", "sub/build/a.frag"]
    assert files.names(files.workspace.files([files.path("build")])) == ["build/a.frag"]
    assert files.names(files.workspace.files([files.path("third")])) == ["third/x/a.frag"]
    assert files.found("a.gen.frag") == ["a.gen.frag:3 unknown-name"]


def test_a_walk_takes_shared_suffixes_by_their_content(project):
    ours = {
        "a.fs": "varying vec2 uv;\nvoid main() {}\n",
        "a.cs": SHADER,
        "a.st": 'domain: "{ S[i] }"\n',
        "a.comp": "oops",
    }
    others = {
        "b.fs": "module Shaders\nlet source = 1\n",
        "b.cs": 'using System;\nclass A { string s = @"\n#version 330\n"; }\n',
        "b.st": "Transcript show: 'hello'.\n",
        "Makefile.in": "all:\n",
        "b.mesh": b"\0\1\2",
        "b.frag": "float4 main(float2 uv : TEXCOORD0) : SV_Target { return 0; }\n",
        "b.txt": SHADER,
    }
    files = project(ours | others)
    assert files.names(files.workspace.files()) == sorted(ours)


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.txt", SHADER, "glsl"),
        ("a", "[n] -> { [i] : i < n }", "isl"),
        ("a.txt", "{ oops", "isl"),
        ("a.shader", "float f() { return 1.0; }", "glsl"),
        ("a.py", "", "host"),
    ],
)
def test_a_named_file_gets_its_language_from_its_content(project, name, text, language):
    assert project({name: text}).analyse(name).language == language


def test_regions_are_reported_at_the_hosts_offsets(project):
    text = 'import islpy as isl\ns = isl.Set("{ [i] : j > 0 }")\nv = """#version 330\nvoid main() { wrong; }"""\n'
    files = project({"a.py": text})
    assert [text[one.span.start : one.span.end] for one in files.diagnostics("a.py")] == ["j", "wrong"]
    assert [inner.language for _, inner in files.analyse("a.py").regions] == ["isl", "glsl"]
