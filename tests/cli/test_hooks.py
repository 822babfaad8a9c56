"""The pre-commit hooks take what a walk takes."""

BROKEN = "#version 330\nvoid main() { float x = nowhere; }\n"


def test_of_the_named_files_only_those_of_a_walk_are_checked(project):
    texts = {
        "-Dark.frag": BROKEN,
        "old/a.frag": BROKEN,
        "b.fs": BROKEN,
        "hlsl.frag": "float4 main() : SV_Target { return 0; }",
        "README.md": "# Shaders",
        "polyshade.toml": 'exclude = ["old"]',
    }
    for name, text in texts.items():
        project.write(name, text)
    assert project.findings("--as-walked", *texts) == project.findings()
    assert set(project.files("--as-walked", *texts)) == {"-Dark.frag", "b.fs"}
    assert project.run("format", "--as-walked", "README.md").status == 0
