"""The built-in names and keywords of a dialect, as offers."""

from functools import lru_cache, partial

from polyshade.glsl import builtins, keywords
from polyshade.glsl.dialect import Dialect
from polyshade.ide.glsl.documentation import builtin_documentation
from polyshade.ide.glsl.offers import BUILT_IN_FUNCTION, BUILT_IN_VARIABLE, KEYWORD, RARE, TYPE, Offer
from polyshade.ide.markdown import code_block
from polyshade.ide.records import Kind

_MOST_SIGNATURES = 4

_STATEMENT_WORDS = {
    **dict.fromkeys(["break", "continue", "do", "else", "for", "if", "return", "while", "true", "false"], ""),
    **dict.fromkeys(["case", "default", "switch"], "130 es300"),
    "discard": "frag",
    "demote": "frag GL_EXT_demote_to_helper_invocation",
    "terminateInvocation": "frag GL_EXT_terminate_invocation",
    **dict.fromkeys(["ignoreIntersectionEXT", "terminateRayEXT"], "rahit GL_EXT_ray_tracing"),
}
_DECLARATION_WORDS = {
    **dict.fromkeys(["const", "struct"], ""),
    **dict.fromkeys(["precision", "lowp", "mediump", "highp"], "130 es100"),
    "precise": "400 es320 GL_ARB_gpu_shader5 GL_EXT_gpu_shader5",
}
_GLOBAL_WORDS = {
    **dict.fromkeys(["uniform", "in", "out", "inout"], ""),
    "attribute": "vert 110-130 compatibility es100-100",
    "varying": "110-130 compatibility es100-100",
    "invariant": "120 es100",
    "centroid": "120 es300",
    **dict.fromkeys(["flat", "smooth"], "130 es300"),
    "noperspective": "130",
    "layout": "140 es300 GL_ARB_explicit_attrib_location GL_ARB_uniform_buffer_object",
    "sample": "400 es320",
    "patch": "tesc tese",
    "subroutine": "!vulkan 400",
    "buffer": "430 es310 GL_ARB_shader_storage_buffer_object",
    "shared": "comp mesh task",
    **dict.fromkeys(["coherent", "volatile", "restrict", "readonly", "writeonly"], "420 es310"),
    **dict.fromkeys(
        ["rayPayloadEXT", "rayPayloadInEXT", "hitAttributeEXT", "callableDataEXT", "callableDataInEXT"],
        "GL_EXT_ray_tracing",
    ),
    **dict.fromkeys(["perprimitiveEXT", "taskPayloadSharedEXT"], "GL_EXT_mesh_shader"),
    "nonuniformEXT": "GL_EXT_nonuniform_qualifier",
}


def _keywords(dialect: Dialect, words: dict[str, str]) -> list[Offer]:
    return [Offer(word, "keyword", KEYWORD) for word, gate in words.items() if dialect.has(gate)]


@lru_cache(maxsize=16)
def type_offers(dialect: Dialect) -> list[Offer]:
    names = sorted(keywords.type_names(dialect), key=len)
    return [Offer(name, "type", TYPE) for name in names]


@lru_cache(maxsize=16)
def keyword_offers(dialect: Dialect, in_function: bool) -> list[Offer]:
    return _keywords(dialect, _DECLARATION_WORDS | (_STATEMENT_WORDS if in_function else _GLOBAL_WORDS))


@lru_cache(maxsize=16)
def value_offers(dialect: Dialect) -> list[Offer]:
    """Short names come first, so that a list that must be cut keeps the common ones."""
    offers = []
    for name in sorted(builtins.variable_names(dialect), key=len):
        variable = next((one for one in builtins.variables(name) if dialect.has(one.gate)), None)
        if variable:
            constant = variable.qualifiers.storage == "const"
            kind: Kind = "constant" if constant else "variable"
            rank = RARE if constant else BUILT_IN_VARIABLE
            offers.append(Offer(name, kind, rank, variable.type.description, partial(builtin_documentation, name)))
    for name in sorted(builtins.function_names(dialect), key=len):
        offers.append(
            Offer(name, "function", BUILT_IN_FUNCTION, "built-in function", partial(_function_markdown, name, dialect))
        )
    return offers


def _function_markdown(name: str, dialect: Dialect) -> str:
    overloads = [function for function in builtins.functions(name) if dialect.has(function.gate)]
    lines = [function.signature for function in overloads[:_MOST_SIGNATURES]]
    if len(overloads) > _MOST_SIGNATURES:
        lines.append(f"// and {len(overloads) - _MOST_SIGNATURES} more")
    return code_block("\n".join(lines), "glsl") + "\n\n" + builtin_documentation(name)
