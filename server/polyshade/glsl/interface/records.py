"""The interface record. It is plain data: it can be compared, kept for any number of files, and pickled."""

from __future__ import annotations

from collections.abc import Mapping

from polyshade.glsl.dialect import Stage, Target, Version
from polyshade.glsl.symbols import Value
from polyshade.glsl.types import UNSIZED, Precision
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Shape(NamedTuple):
    """A type. The fields mean what those of `Type` do."""

    name: str
    basic: str
    size: int = 1
    columns: int = 0
    array_sizes: tuple[int, ...] = ()
    members: tuple[Declared, ...] = ()
    is_known: bool = True
    """No part of it has an error, or rests on text that we cannot see."""
    span: Span | None = None
    """Of a struct's name."""

    @property
    def element(self) -> Shape:
        return self._replace(array_sizes=self.array_sizes[1:])

    @property
    def end(self) -> int | None:
        """The byte after its last member, where that is known. An open-ended array counts as empty."""
        ends = []
        for member in self.members:
            place = member.placement
            if place is None or (place.size is None and member.type.array_sizes[:1] != (UNSIZED,)):
                return None
            ends.append(place.offset + (place.size or 0))
        return max(ends, default=0) if self.is_known else None

    @property
    def array_suffix(self) -> str:
        return "".join(f"[{size if size > 0 else '' if size == UNSIZED else '?'}]" for size in self.array_sizes)

    def __str__(self) -> str:
        return self.name + self.array_suffix


class Placement(NamedTuple):
    """In bytes. The offset counts from the start of the block or struct that has the member."""

    offset: int
    size: int | None
    """`None` for an array whose length the host decides, or that we do not know."""
    array_stride: int | None
    matrix_stride: int | None
    is_row_major: bool
    """Only where it is a matrix or an array of them."""


class Use(NamedTuple):
    is_named: bool = False
    """Some function names it: what the specifications call static use."""
    is_reached: bool = False
    """`main`, or a function that it leads to, does."""
    is_written: bool = False
    largest_index: int = -1
    """Of the constant indexes into an array that is declared without a size."""


class Declared(NamedTuple):
    """A global variable, a block under its block name, or a member."""

    name: str
    type: Shape
    span: Span
    """Of the name."""
    storage: str = ""
    """`in` and `out` also for `attribute` and `varying`."""
    precision: Precision = ""
    words: frozenset[str] = frozenset()
    layout: Mapping[str, int | None] = {}
    """A block's includes the packing and matrix order in force."""
    use: Use = Use()
    value: Value | None = None
    """Of a constant initializer."""
    is_initialized: bool = False
    instance: str = ""
    """A block's instance name."""
    is_per_vertex: bool = False
    """The outermost array has an element for each vertex."""
    placement: Placement | None = None
    """For a member of a block whose layout the language fixes, unless it follows one of unknown size."""

    @property
    def is_block(self) -> bool:
        return self.type.basic == "block"

    @property
    def type_per_vertex(self) -> Shape:
        return self.type.element if self.is_per_vertex else self.type


class Routine(NamedTuple):
    """A function of the user's, defined or only called."""

    name: str
    signature: str
    """The name and the parameters' types, which tell overloads apart."""
    contract: str
    """The result and the parameters' directions, which all its declarations must share."""
    span: Span
    """The name in the definition, or else in the first call."""
    calls: tuple[str, ...] = ()
    """Signatures."""


class BuiltIn(NamedTuple):
    """A built-in variable that the shader uses, redeclares or makes invariant."""

    span: Span
    use: Use
    is_invariant: bool = False
    redeclared: Declared | None = None


class Internals(NamedTuple):
    """What matters only where desktop OpenGL links several shaders into one stage."""

    variables: tuple[Declared, ...]
    """The globals that are no part of the interface."""
    functions: tuple[Routine, ...]


class Interface(NamedTuple):
    file: str
    start: Span
    """The `#version` line, or else the first place in the file."""
    stage: Stage | None
    target: Target
    version: Version | None
    extensions: frozenset[str]
    inputs: tuple[Declared, ...]
    outputs: tuple[Declared, ...]
    uniforms: tuple[Declared, ...]
    """Those outside blocks."""
    blocks: tuple[Declared, ...]
    """Uniform and buffer blocks."""
    references: tuple[Declared, ...]
    """The blocks that buffer references point to."""
    constants: tuple[Declared, ...]
    """Specialization constants."""
    payloads: tuple[Declared, ...]
    """What a task shader hands to mesh shaders."""
    built_ins: Mapping[str, BuiltIn]
    per_vertex_blocks: Mapping[str, Declared]
    """The redeclarations of `gl_PerVertex`, under `in` and `out`."""
    layouts: Mapping[str, object]
    """What `layout(...) in;` and its like state: `max_vertices`, or a group such as `in primitive`."""
    main: Span | None
    near_main: Routine | None
    """Where there is no `main`, a function whose name looks like a slip for it."""
    undefined: tuple[Routine, ...]
    """Called, and declared only by a prototype."""
    stream_call: Span | None
    """A call that emits to a vertex stream other than 0."""
    is_parsed: bool
    """It has no errors of syntax or of directives."""
    is_whole: bool
    """It is parsed and has no unseen text, so what the record lacks, the shader lacks."""
    has_all_code: bool
    """Unseen text may add declarations, but `main` and all that it calls are here, so it uses nothing else."""
    unknown_names: frozenset[str]
    """It uses them, and only unseen text can declare them."""
    inactive_words: frozenset[str] = frozenset()
    """Those of the `#if` branches that this build leaves out and a host may switch on. The workspace knows which."""
    inactive_names: frozenset[str] = frozenset()
    """The words that are declared there."""
    internals: Internals | None = None

    @property
    def is_es(self) -> bool:
        return self.version is not None and self.version.profile == "es"

    @property
    def declared(self) -> tuple[Declared, ...]:
        return *self.inputs, *self.outputs, *self.uniforms, *self.blocks, *self.constants
