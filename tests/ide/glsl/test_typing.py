from pathlib import Path

from polyshade.glsl.analysis import analyse
from polyshade.glsl.dialect import Config
from polyshade.glsl.rules import lint
from polyshade.ide.glsl.features import GlslFeatures

SAMPLE = Path(__file__).with_name("sample.frag").read_text()


def test_every_feature_answers_within_the_text_while_it_is_typed():
    earlier = []
    hovers = 0
    for size in range(len(SAMPLE) + 1):
        unit = analyse("sample.frag", SAMPLE[:size], Config(stage="frag"), lambda *_: None, earlier)
        earlier = [unit]
        lint(unit, lambda code, default: default)
        features = GlslFeatures(unit)
        features.signature_help(size)
        hover = features.hover(size)
        hovers += hover is not None
        answers = [
            *([hover] if hover else []),
            *features.completions(size).items[:1],
            *features.highlights(size),
            *features.outline(),
            *features.folds(),
            *features.semantic_tokens(0, size),
            *features.inlay_hints(0, size),
        ]
        spans = [*[answer.span for answer in answers], *features.selections(size), *features.definition(size)]
        assert all(0 <= span.start <= span.end <= size for span in spans), SAMPLE[:size]
    assert hovers > 30
