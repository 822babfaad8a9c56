"""Makes a region of isl text, and knows the names of isl's readers."""

from polyshade.workspace.embedded.parts import Part, runs_of, text_of
from polyshade.workspace.embedded.region import Region

READERS = {
    "aff": "Aff", "aff_list": "AffList", "basic_map": "BasicMap", "basic_set": "BasicSet", "fixed_box": "FixedBox",
    "id": "Id", "id_list": "IdList", "id_to_id": "IdToId", "map": "Map", "map_list": "MapList",
    "multi_aff": "MultiAff", "multi_id": "MultiId", "multi_pw_aff": "MultiPwAff",
    "multi_union_pw_aff": "MultiUnionPwAff", "multi_val": "MultiVal", "pw_aff": "PwAff", "pw_aff_list": "PwAffList",
    "pw_multi_aff": "PwMultiAff", "pw_multi_aff_list": "PwMultiAffList", "pw_qpolynomial": "PwQPolynomial",
    "pw_qpolynomial_fold": "PwQPolynomialFold", "schedule": "Schedule", "schedule_constraints": "ScheduleConstraints",
    "set": "Set", "set_list": "SetList", "space": "Space", "union_map": "UnionMap", "union_pw_aff": "UnionPwAff",
    "union_pw_aff_list": "UnionPwAffList", "union_pw_multi_aff": "UnionPwMultiAff",
    "union_pw_qpolynomial": "UnionPwQPolynomial", "union_set": "UnionSet", "union_set_list": "UnionSetList",
    "val": "Val", "val_list": "ValList",
}  # fmt: skip
"""The islpy class for each type of the C library that can be read from a string."""


def region(
    file: str, parts: list[Part], name: str, reader: str | None, implicit_parameters: bool = False
) -> Region | None:
    """None if no literal is among the parts."""
    if all(part.kind in ("hole", "added") for part in parts):
        return None
    parts = [part._replace(text="_") if part.kind == "hole" else part for part in parts]
    return Region(file, "isl", text_of(parts), runs_of(parts), name, reader, implicit_parameters)
