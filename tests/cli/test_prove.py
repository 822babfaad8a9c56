"""`polyshade prove`."""

import json

import pytest

KERNEL = """#version 450
layout(constant_id = 0) const uint SIZE = 64;
layout(local_size_x_id = 0) in;
layout(set = 0, binding = 0) buffer Data { uint data[]; };
shared uint tile[128];
void main() {
    uint t = gl_LocalInvocationID.x;
    tile[t] = data[t];
    %s
    data[t] = tile[%s];
}
"""
RIGHT = KERNEL % ("barrier();", "SIZE - 1u - t")


def entries(project, *arguments):
    result = project.run("prove", "--format", "json", *arguments)
    return result.status, json.loads(result.out)


def test_each_kernel_gets_verdicts(project):
    project.write("right.comp", RIGHT)
    project.write("other.frag", "#version 450\nvoid main() {}\n")
    project.write("polyshade.toml", "constants = { SIZE = 64 }")
    proven = dict.fromkeys(("races", "bounds", "barriers"), "proven")
    assert entries(project, "--strict") == (0, [{"file": "right.comp", "line": 6, **proven, "reasons": []}])


def test_a_refuted_kernel_fails(project):
    project.write("racy.comp", KERNEL % ("", "SIZE - 1u - t"))
    result = project.run("prove")
    assert result.status == 1
    assert result.out.startswith("racy.comp:6: races refuted, bounds proven, barriers proven\n    racy.comp:10: invoc")


@pytest.mark.parametrize("text", [KERNEL % ("barrier();", "data[t]"), RIGHT.replace("void main() {", "void main( {")])
def test_an_unknown_verdict_fails_only_when_strict(project, text):
    project.write("open.comp", text)
    status, (entry,) = entries(project)
    assert (status, entry["bounds"]) == (0, "unknown") and entry["reasons"]
    assert entries(project, "--strict")[0] == 1


def test_pipelines_of_variants(project):
    project.write("k.comp", RIGHT)
    settings = """constants = { SIZE = 128 }
    variants = { small = [], large = ["LARGE"] }
    pipelines = [{ variant = "large", constants = { SIZE = 256 } }]
    """
    project.write("polyshade.toml", settings)
    assert {each["variant"]: each["bounds"] for each in entries(project)[1]} == {"small": "proven", "large": "refuted"}


@pytest.mark.parametrize(
    "line", ["local-size = [0]", "subgroup-sizes = [12]", 'constants = { N = "x" }', "pipelines = [{ size = 1 }]"]
)
def test_wrong_settings_are_named(project, line):
    project.write("k.comp", RIGHT)
    project.write("polyshade.toml", line)
    assert project.codes() == ["invalid-settings"]
    assert project.run("prove").status == 2


def test_a_proof_lists_the_defaults_that_it_rests_on(project):
    project.write("right.comp", RIGHT)
    (assumption,) = entries(project)[1][0]["assumptions"]
    assert assumption["line"] == 6 and "SIZE = 64" in assumption["message"]
    assert f"right.comp:6: {assumption['message']}" in project.run("prove").out


@pytest.mark.parametrize(("other", "verdict"), [("", "unknown"), ("barrier();", "proven")])
def test_a_branch_that_is_switched_off_must_be_proven_too(project, other, verdict):
    branches = f"\n#ifdef FAST\ntile[t] += 1u; {other}\n#else\nbarrier();\n#endif\n"
    project.write("k.comp", KERNEL % (branches, "SIZE - 1u - t"))
    (entry,) = entries(project)[1]
    assert (entry["races"], entry["bounds"], len(entry["assumptions"])) == (verdict, "proven", 1)
    assert all("where this branch is taken: invocation" in each["message"] for each in entry["reasons"])
