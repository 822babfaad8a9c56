"""What the host does with a kernel, as far as the settings tell."""

from polyshade.source.records import NamedTuple

KERNEL_STAGES = ("comp", "task", "mesh")
SUBGROUP_SIZES = (32, 8, 16, 64, 128)
"""The most common first."""


class Pipeline(NamedTuple):
    constants: tuple[tuple[str, float], ...] = ()
    """By name, or by `constant_id` in digits."""
    local_size: tuple[int, ...] = ()
    subgroup_sizes: tuple[int, ...] = ()
    variant: str | None = None
    """The only one that it is made from."""
