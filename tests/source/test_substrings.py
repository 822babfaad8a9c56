import random

from polyshade.source.substrings import held_in


def test_what_a_long_text_holds_follows_its_edits():
    chance, sought = random.Random(0), frozenset(["abc", "cab", "bbbb"])
    text = "." * 10_000
    for _ in range(500):
        at = chance.randrange(5000, 5012)
        text = text[:at] + "".join(chance.choices("abc", k=chance.randrange(3))) + text[at + chance.randrange(3) :]
        assert held_in("file", text, sought) == {one for one in sought if one in text}
