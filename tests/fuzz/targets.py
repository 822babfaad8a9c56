"""What must hold for any text at all. Each target takes the successive states of one file."""

import re
from contextlib import suppress

from polyshade.glsl import analysis as glsl
from polyshade.glsl import rules as glsl_rules
from polyshade.glsl.dialect import STAGE_NAMES, Config
from polyshade.glsl.format import format_edits
from polyshade.glsl.lexing import STRING
from polyshade.glsl.preprocess import Included, preprocess
from polyshade.glsl.preprocess.tokens import TOKEN
from polyshade.glsl.printing import dump
from polyshade.glsl.rules._rule import RuleSettings
from polyshade.ide.glsl.features import GlslFeatures
from polyshade.ide.isl.features import IslFeatures
from polyshade.ide.records import Refused
from polyshade.isl import analysis as isl
from polyshade.isl import rules as isl_rules
from polyshade.source.limits import LimitExceeded
from polyshade.source.lines import LineIndex
from polyshade.source.span import Span

_HEADER = "#ifndef A\n#define A(x) ((x) + 1)\nstruct Light { vec3 at; };\n#endif\n"
_AT_A_PLACE = ("hover", "definition", "type_definition", "references", "callers", "callees", "signature_help")


def _resolve(name, including_file, angled):
    return Included(name, _HEADER) if name == "header.glsl" else None


def _config(file, rng):
    suffix = file.rpartition(".")[2]
    stage = suffix if suffix in STAGE_NAMES and rng.random() < 0.9 else rng.choice([None, *STAGE_NAMES])
    target = rng.choice(["opengl", "opengl", "opengl", "vulkan", "vulkan", "webgl1", "webgl2"])
    return Config(stage, target, partial=rng.random() < 0.1)


def _assert_within(answer, sources):
    """Every span anywhere in an answer lies in its file."""
    if isinstance(answer, Span):
        assert 0 <= answer.start <= answer.end <= len(sources[answer.file]), "a span is outside its file"
    elif isinstance(answer, (tuple, list)):
        for part in answer:
            _assert_within(part, sources)


def assert_presentable(diagnostics, sources):
    _assert_within(diagnostics, sources)
    for found in diagnostics:
        assert found.code != "internal-error", found.message
        assert found.message.strip() not in ("", "syntax error"), "a message says nothing"


def _tokens(text):
    return [token for _, token in TOKEN.findall(text)]


def _every_rule(code, default):
    return True


def ask_around(features, file, text, sources, rng):
    answers = [features.outline(), features.folds(), features.links(), features.lenses()]
    answers += [features.semantic_tokens(0, len(text)), features.inlay_hints(0, len(text))]
    for offset in [rng.randint(0, len(text)) for _ in range(6)]:
        answers += [getattr(features, question)(offset) for question in _AT_A_PLACE]
        answers += [features.selections(offset), features.completions(offset).items[:1]]
        answers.append(features.rewrites(offset, offset))
    with suppress(Refused):
        answers.append(features.rename(offset, "renamed"))
    _assert_within(answers, {**sources, file: text})


def preprocessor(file, texts, rng):
    config = _config(file, rng)
    earlier = []
    for text in texts:
        with suppress(LimitExceeded):
            fresh, reused = (preprocess(file, text, config, _resolve, given) for given in ((), earlier))
            earlier = [reused]
            assert (fresh.text.split(), fresh.diagnostics) == (reused.text.split(), reused.diagnostics), "reuse shows"
            assert fresh.text.isascii(), "the expanded text is not ASCII"
            assert not re.search(r"/[/*]|#", re.sub(STRING, "", fresh.text)), "a comment or directive is left"
            sources = {**fresh.sources, file: text}
            assert_presentable(fresh.diagnostics, sources)
            starts = [rng.randint(0, len(fresh.text)) for _ in range(20)]
            places = [fresh.locate(start, start + rng.choice([0, 1, 30])) for start in starts]
            _assert_within([places, fresh.inactive, fresh.macros.uses, fresh.macros.definitions], sources)


def glsl_checker(file, texts, rng):
    config = _config(file, rng)
    for text in texts:
        with suppress(LimitExceeded):
            unit = glsl.analyse(file, text, config, _resolve)
            assert_presentable(unit.diagnostics() + glsl_rules.lint(unit, _every_rule), unit.expansion.sources)


def glsl_line_ends(file, texts, rng):
    def verdict(text):
        lines = LineIndex(text)
        found = glsl.analyse(file, text, config, _resolve).diagnostics()
        return [(one.code, lines.line_of(one.span.start)) for one in found if one.span.file == file]

    config = _config(file, rng)
    plain = re.sub(r"\r\n?", "\n", texts[-1]).lstrip("\ufeff")
    saved = rng.choice(["", "\ufeff"]) + plain.replace("\n", rng.choice(["\r\n", "\r"]))
    with suppress(LimitExceeded):
        assert verdict(saved) == verdict(plain), "line ends or a byte order mark change the verdict"


def glsl_proofs(file, texts, rng):
    with suppress(LimitExceeded):
        unit = glsl.analyse(file, texts[0], _config(file, rng), _resolve)
        assert_presentable(glsl_rules.prove(unit, _every_rule, RuleSettings(), lambda: False), unit.expansion.sources)


def glsl_edits(file, texts, rng):
    def outcome(unit):
        trees = [dump(node) for _, item in unit.items for node in item.nodes]
        return unit.diagnostics(), glsl_rules.lint(unit, _every_rule), trees

    config = _config(file, rng)
    earlier = []
    for text in texts:
        with suppress(LimitExceeded):
            earlier = [glsl.analyse(file, text, config, _resolve, earlier)]
            assert outcome(earlier[0]) == outcome(glsl.analyse(file, text, config, _resolve)), "reuse shows"
    for unit in earlier:
        ask_around(GlslFeatures(unit), file, unit.text, unit.expansion.sources, rng)


def glsl_formatter(file, texts, rng):
    style = rng.choice(["keep", "same-line", "next-line"])
    text = formatted = texts[-1]
    for span, new in reversed(format_edits(file, text, "  ", style)):
        formatted = formatted[: span.start] + new + formatted[span.end :]
    assert re.sub(r"\s", "", formatted) == re.sub(r"\s", "", text), "formatting changed more than white space"
    with suppress(LimitExceeded):
        before, after = (preprocess(file, one, Config(), _resolve) for one in (text, formatted))
        assert before.diagnostics or _tokens(before.text) == _tokens(after.text), "formatting changed the tokens"
    assert not format_edits(file, formatted, "  ", style), "formatting again changes the text"


def isl_edits(file, texts, rng):
    def outcome(document):
        return document.kind, document.diagnostics + isl_rules.lint(document, _every_rule), len(document.tokens)

    document = None
    for text in texts:
        document = isl.analyse(file, text, earlier=document)
        assert outcome(document) == outcome(isl.analyse(file, text)), "reuse shows"
        assert_presentable(outcome(document)[1], {file: text})
    ask_around(IslFeatures(document), file, document.text, {}, rng)


TARGETS = {
    "preprocessor": ("glsl", preprocessor),
    "glsl-checker": ("glsl", glsl_checker),
    "glsl-proofs": ("glsl", glsl_proofs),
    "glsl-line-ends": ("glsl", glsl_line_ends),
    "glsl-edits": ("glsl", glsl_edits),
    "glsl-formatter": ("glsl", glsl_formatter),
    "isl-edits": ("isl", isl_edits),
}
