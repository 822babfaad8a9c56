"""Each shipped engine, on a small project of its own."""

import re
import subprocess
import sys
from textwrap import dedent

import pytest

from polyshade.workspace.engines import catalog
from polyshade.workspace.engines.reading import read_engine
from polyshade.workspace.engines.recognition import recognise
from polyshade.workspace.engines.sections import sections
from polyshade.workspace.files.sources import Sources
from polyshade.workspace.settings import Settings
from tests.workspace.engines.cases import CASES

SAVED = {
    "plain": lambda text: text.encode(),
    "bom and crlf": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
}


def test_every_engine_has_a_case():
    assert sorted(CASES) == sorted(entry.name for entry in catalog.shipped())


@pytest.mark.parametrize("entry", catalog.shipped(), ids=lambda entry: entry.name)
def test_the_file_is_sound_and_a_glance_reads_it_right(entry):
    engine, problems = read_engine(entry.found, Sources().get)
    assert problems == ()
    assert (engine.suffixes, engine.hints, engine.manifests) == (entry.suffixes, entry.hints, entry.manifests)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", CASES)
def test_a_walk_gives_the_marked_errors_alone(project, name, saved):
    texts = {file: dedent(text).lstrip("\n") for file, text in CASES[name].items()}
    files = project({file: SAVED[saved](text) for file, text in texts.items()})
    marked = {
        f"{file}:{number} {mark[1]}"
        for file, text in texts.items()
        for number, line in enumerate(text.split("\n"), 1)
        if (mark := re.search(r"// error: (\S+)", line))
    }
    assert {one for file in files.names(files.workspace.files()) for one in files.found(file)} == marked

    source = files.workspace.source(files.path(next(iter(texts))))
    recognition = recognise(source, Settings(), files.workspace.source)
    assert recognition.names == (name,)
    for section in sections(source, recognition.engine, files.workspace.source):
        assert re.sub(r"[^\r\n]", " ", source.text).startswith(re.sub(r"[^\r\n]", " ", section.prepared.text))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.slang", '[shader("compute")]\nvoid main(uint3 id : SV_DispatchThreadID) {}'),
        ("a.fx", "float4 main() : SV_Target { return 0; }"),
        ("a.fragment.fx", "@fragment\nfn main(input: FragmentInputs) -> FragmentOutputs {}"),
        ("a.shader", 'Shader "Unlit" { SubShader {} }'),
        ("a.hook", "[Trigger]\nOperation = Install"),
        ("a.csh", "#!/bin/csh\nsetenv A 1"),
    ],
)
def test_another_language_under_an_engines_suffix_is_left_out(project, file, text):
    assert list(project({file: text}).workspace.files()) == []


def test_a_plain_shader_has_no_engine_file_parsed(tmp_path):
    shader = tmp_path / "shaders" / "a.frag"
    shader.parent.mkdir()
    shader.write_text("#version 330\nout vec4 paint;\nvoid main() { paint = vec4(1.0); }\n")
    script = "import sys; from polyshade.cli.main import main; main(['check', sys.argv[1]]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script, shader], capture_output=True, text=True, check=True)
    assert "polyshade.workspace.engines.recognition" in run.stdout.split()
    assert "tomllib" not in run.stdout.split()


def test_a_packs_own_manifest_is_not_outdone_by_a_name_that_another_engine_has(project):
    files = project({"shaders/shaders.properties": "", "shaders/lib/a.glsl": "color.rgb = cameraPosition;\n"})
    assert files.aspect("shaders/lib/a.glsl", "engine")[0] == "iris"
