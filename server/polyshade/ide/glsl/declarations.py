"""Declarations written out for people."""

from polyshade.glsl.preprocess import MacroDefinition
from polyshade.glsl.printing import value_text
from polyshade.glsl.symbols import Declaration, Function, Qualifiers, Struct, Value, Variable
from polyshade.glsl.types import Type

_MOST_MEMBERS = 30
_MOST_SCALARS = 64
_STORAGE = ("const", "in", "out", "inout")


def layout_text(qualifiers: Qualifiers) -> str:
    parts = [name if value is None else f"{name} = {value}" for name, value in qualifiers.layout.items()]
    return f"layout({', '.join(parts)})" if parts else ""


def _keywords(qualifiers: Qualifiers, storage: str) -> list[str]:
    """In the customary order, without the precision."""
    others = qualifiers.words - {*_STORAGE, storage, "layout", "lowp", "mediump", "highp"}
    constant = ["const"] if "const" in qualifiers.words and storage != "const" else []
    return [*sorted(others), *constant, storage]


def variable_type(variable: Variable) -> str:
    """`flat in highp vec3[4]`."""
    qualifiers = variable.qualifiers
    storage = qualifiers.storage or (variable.block.qualifiers.storage if variable.block else "")
    if variable.kind == "parameter" and storage == "in" and "in" not in qualifiers.words:
        storage = ""
    precision = variable.type.precision or qualifiers.precision
    return " ".join(filter(None, [*_keywords(qualifiers, storage), precision, str(variable.type)]))


def value_suffix(type: Type, value: Value | None) -> str:
    return f" = {value_text(type.bare, value)}" if value and len(value) <= _MOST_SCALARS else ""


def variable_text(variable: Variable) -> str:
    text = f"{layout_text(variable.qualifiers)} {variable_type(variable)} {variable.name}".strip()
    return text + value_suffix(variable.type, variable.value)


def struct_text(struct: Struct) -> str:
    qualifiers = struct.qualifiers
    words = [layout_text(qualifiers), *_keywords(qualifiers, qualifiers.storage)]
    head = " ".join(filter(None, [*(["struct"] if struct.type.basic == "struct" else words), struct.name]))
    lines = [f"    {_member_text(member)};" for member in struct.members[:_MOST_MEMBERS]]
    if len(struct.members) > _MOST_MEMBERS:
        lines.append(f"    // and {len(struct.members) - _MOST_MEMBERS} more")
    return "\n".join([f"{head} {{", *lines, "}"])


def _member_text(member: Variable) -> str:
    return f"{member.type.precision} {member.type} {member.name}".lstrip()


def declaration_text(declaration: Declaration) -> str:
    if isinstance(declaration, Function):
        return f"{declaration.returns.precision} {declaration.signature}".lstrip()
    return struct_text(declaration) if isinstance(declaration, Struct) else variable_text(declaration)


def macro_head(macro: MacroDefinition) -> str:
    return macro.name if macro.parameters is None else f"{macro.name}({', '.join(macro.parameters)})"
