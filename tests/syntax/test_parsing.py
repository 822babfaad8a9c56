import random

from polyshade.glsl.parse import GRAMMAR
from polyshade.source.change import replacements

TEXT = "".join(f"int a{number} = {number};\n" for number in range(3000))


def test_two_distant_edits_are_told_apart():
    chance = random.Random(1)
    earlier = GRAMMAR.parse(TEXT)
    for _ in range(5):
        first, second = TEXT.index("=", chance.randrange(9000)), TEXT.index("=", 40_000 + chance.randrange(9000))
        edited = f"{TEXT[:first]}[2]\n{TEXT[first:second]},b{TEXT[second:]}"
        assert replacements(TEXT, edited) == [(second, second, ",b"), (first, first, "[2]\n")]
        reused, fresh = GRAMMAR.parse(edited, earlier).tree.root_node, GRAMMAR.parse(edited).tree.root_node
        assert [node.range for node in reused.children] == [node.range for node in fresh.children]
