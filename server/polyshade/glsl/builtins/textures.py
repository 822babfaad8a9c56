"""The rows of the texture and image functions, which follow from the shape of the sampler."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from polyshade.glsl.builtins.rows import Row, spelled_out
from polyshade.glsl.keywords import SHADOWS, SHAPES, all_of
from polyshade.source.records import NamedTuple


class Shape(NamedTuple):
    name: str
    shadow: bool = False

    @property
    def axes(self) -> int:
        return 3 if self.cube else 1 if self.name == "Buffer" else int(self.name[0])

    @property
    def cube(self) -> bool:
        return self.name.startswith("Cube")

    @property
    def array(self) -> bool:
        return self.name.endswith("Array")

    @property
    def multisample(self) -> bool:
        return "MS" in self.name

    @property
    def filtered(self) -> bool:
        return not self.multisample and self.name != "Buffer"

    @property
    def mipmapped(self) -> bool:
        return self.filtered and self.name != "2DRect"

    @property
    def sampler(self) -> str:
        return f"sampler{self.name}Shadow" if self.shadow else f"gsampler{self.name}"


class Lookup(NamedTuple):
    """What the parts of a name such as `textureProjLodOffset` ask for."""

    sparse: bool
    proj: bool
    lod: bool
    grad: bool
    offset: bool
    clamp: bool

    @property
    def name(self) -> str:
        parts = (
            part for part, wanted in zip(("Proj", "Lod", "Grad", "Offset", "Clamp"), self[1:], strict=True) if wanted
        )
        return ("sparseTexture" if self.sparse else "texture") + "".join(parts) + "ARB" * (self.sparse or self.clamp)


_PLAIN = [Shape(name) for name in SHAPES]
_ALL = _PLAIN + [Shape(name, True) for name in SHADOWS]
_MODERN, _SPARSE = "130 es300", "GL_ARB_sparse_texture2"
_LOOKUPS = {
    lookup.name: lookup
    for lookup in (Lookup(*flags) for flags in product((False, True), repeat=6))
    if not (lookup.lod and (lookup.grad or lookup.clamp)) and not (lookup.proj and (lookup.sparse or lookup.clamp))
}
_ATOMICS = ("Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap", "Load", "Store")


def _row(gate: str, returns: str, *parameters: str) -> Row:
    return Row(spelled_out(gate), f"{returns} ||({', '.join(filter(None, parameters))})")


def _lookup(name: str) -> Iterator[Row]:
    lookup = _LOOKUPS[name]
    gate = "GL_ARB_sparse_texture_clamp" if lookup.clamp else _SPARSE if lookup.sparse else _MODERN
    for shape in _ALL:
        if not shape.filtered or (shape.cube and (lookup.proj or lookup.offset)) or (lookup.proj and shape.array):
            continue
        if lookup.lod and not shape.mipmapped:
            continue
        size = max(shape.axes + shape.array, 2) + 1 if shape.shadow else shape.axes + shape.array
        if (lookup.sparse and shape.axes == 1) or (lookup.grad and size == 5):
            continue
        wide_shadow = shape.shadow and size > 3
        own = all_of(gate, "GL_EXT_texture_shadow_lod" if lookup.lod and wide_shadow else "")
        if lookup.offset and wide_shadow and not lookup.grad:
            own = all_of(own, "110 GL_EXT_texture_shadow_lod")
        texel = "float" if shape.shadow else "gvec4"
        for count in ({4} if shape.shadow else {size + 1, 4}) if lookup.proj else {size}:
            parameters = (
                f"{shape.sampler} sampler, float:{min(count, 4)} coord",
                "float compare" * (size == 5),
                "float lod" * lookup.lod,
                f"float:{shape.axes} dPdx, float:{shape.axes} dPdy" * lookup.grad,
                f"offset int:{shape.axes} offset" * lookup.offset,
                "float lodClamp" * lookup.clamp,
                f"out {texel} texel" * lookup.sparse,
            )
            returns = "int" if lookup.sparse else texel
            yield _row(own, returns, *parameters)
            if shape.mipmapped and not (lookup.lod or lookup.grad):
                extra = "GL_EXT_texture_shadow_lod" if wide_shadow and shape.array else ""
                yield _row(all_of(own, "$DERIVATIVES", extra), returns, *parameters, "float bias")


def _fetch(name: str) -> Iterator[Row]:
    sparse, offset = name.startswith("sparse"), "Offset" in name
    for shape in _PLAIN:
        if shape.cube or (offset and not shape.filtered) or (sparse and shape.axes == 1):
            continue
        for kind, gate in _sampler_or_texture(shape):
            yield _row(
                all_of(_SPARSE if sparse else _MODERN, gate),
                "int" if sparse else "gvec4",
                f"{kind} sampler, int:{shape.axes + shape.array} coord",
                "int lod" if shape.mipmapped else "int sample" * shape.multisample,
                f"offset int:{shape.axes} offset" * offset,
                "out gvec4 texel" * sparse,
            )


def _sampler_or_texture(shape: Shape) -> Iterator[tuple[str, str]]:
    yield shape.sampler, ""
    if not shape.shadow:
        yield f"gtexture{shape.name}", "" if shape.name == "Buffer" else "GL_EXT_samplerless_texture_functions"


def _gather(name: str) -> Iterator[Row]:
    sparse, lod = name.startswith("sparse"), "Lod" in name
    offsets = "offsets ivec2[4] offsets" if "Offsets" in name else "gather ivec2 offset" * ("Offset" in name)
    for shape in _ALL:
        if not shape.filtered or (shape.axes != 2 and not shape.cube) or (offsets and shape.cube):
            continue
        if lod and (shape.shadow or not shape.mipmapped):
            continue
        full = "400 es310 GL_ARB_gpu_shader5" if "Offsets" not in name else "$GPU_SHADER_5"
        basic = full if shape.shadow or "Offsets" in name or not shape.mipmapped else f"{full} GL_ARB_texture_gather"
        if sparse or lod:
            full = basic = "GL_AMD_texture_gather_bias_lod" if lod else _SPARSE
        texel = "vec4" if shape.shadow else "gvec4"
        returns = "int" if sparse else texel
        parameters = (
            f"{shape.sampler} sampler, float:{shape.axes + shape.array} coord",
            "float refZ" if shape.shadow else "float lod" * lod,
            offsets,
            f"out {texel} texel" * sparse,
        )
        yield _row(basic, returns, *parameters)
        if not shape.shadow:
            yield _row(full, returns, *parameters, "component int comp")
            if shape.mipmapped and not lod:
                biased = all_of(full, "frag GL_AMD_texture_gather_bias_lod")
                yield _row(biased, returns, *parameters, "component int comp, float bias")


def _query(name: str) -> Iterator[Row]:
    for shape in _ALL:
        for kind, gate in _sampler_or_texture(shape):
            if name == "textureSize":
                result = f"highp int:{shape.axes - shape.cube + shape.array}"
                yield _row(all_of(_MODERN, gate), result, f"{kind} sampler", "int lod" * shape.mipmapped)
            elif name == "textureSamples":
                if shape.multisample:
                    yield _row(all_of("450 GL_ARB_shader_texture_image_samples", gate), "int", f"{kind} sampler")
            elif name == "textureQueryLevels":
                if shape.mipmapped:
                    yield _row(all_of("430 GL_ARB_texture_query_levels", gate), "int", f"{kind} sampler")
            elif shape.mipmapped and not gate:
                since = "400" * name.endswith("Lod") + " GL_ARB_texture_query_lod"
                yield _row(all_of(since, "$DERIVATIVES"), "vec2", f"{kind} sampler, float:{shape.axes} coord")


def _image(name: str) -> Iterator[Row]:
    for shape, (prefix, scalar) in product(_PLAIN, (("g", "gscalar"), ("i64", "int64_t"), ("u64", "uint64_t"))):
        image, texel = f"{prefix}image{shape.name} image", f"{scalar}:4" if prefix != "g" else "gvec4"
        place = f"{image}, int:{min(shape.axes + shape.array, 3)} coord" + ", int sample" * shape.multisample
        if "Lod" in name and not shape.mipmapped:
            continue
        gate, lod = ("GL_AMD_shader_image_load_store_lod", "int lod") if "Lod" in name else ("$IMAGES", "")
        if name == "imageSize":
            yield _row(
                "430 es310 GL_ARB_shader_image_size", f"highp int:{shape.axes - shape.cube + shape.array}", image
            )
        elif name == "imageSamples":
            if shape.multisample:
                yield _row("450 GL_ARB_shader_texture_image_samples", "int", image)
        elif name.startswith("imageLoad"):
            yield _row(gate, texel, f"reads {place}", lod)
        elif name.startswith("imageStore"):
            yield _row(gate, "void", f"writes {place}", lod, f"{texel} data")
        elif name.startswith("sparse"):
            if shape.axes > 1:
                yield _row(gate if lod else _SPARSE, "int", f"reads {place}", lod, f"out {texel} texel")
        else:
            yield from _image_atomic(name.removeprefix("imageAtomic"), place, prefix, scalar)


def _image_atomic(operation: str, place: str, prefix: str, scalar: str) -> Iterator[Row]:
    core = "420 es320 GL_ARB_shader_image_load_store GL_OES_shader_image_atomic"
    kinds = [(place, scalar, core)]
    if prefix == "g":
        kinds = [("i" + place[1:], "int", core), ("u" + place[1:], "uint", core)]
        floats = {"Exchange": core, "Min": "$FLOAT_ATOMICS_2", "Max": "$FLOAT_ATOMICS_2"}
        floats |= dict.fromkeys(("Add", "Load", "Store"), "$FLOAT_ATOMICS")
        if operation in floats:
            kinds.append((place[1:], "float", floats[operation]))
        if operation in ("Add", "Min", "Max", "Exchange"):
            kinds += [(place[1:], f"f16vec{size}", "GL_NV_shader_atomic_fp16_vector") for size in (2, 4)]
    for image, value, gate in kinds:
        data = f"{value} compare, " * (operation == "CompSwap") + f"{value} data" * (operation != "Load")
        returns = "void" if operation == "Store" else f"highp {value}"
        if operation not in ("Load", "Store"):
            yield _row(gate, returns, f"atomic {image}", data)
        scoped = "scope int scope, storage int storage, semantics int semantics"
        scoped += ", storage int storageUnequal, semantics int semanticsUnequal" * (operation == "CompSwap")
        yield _row(all_of(gate, "GL_KHR_memory_scope_semantics"), returns, f"atomic {image}", data, scoped)


def _family(names: str) -> list[str]:
    """With the sparse twin of each."""
    plain = names.split()
    return plain + [f"sparse{name[0].upper()}{name[1:]}{'' if name.endswith('AMD') else 'ARB'}" for name in plain]


_MAKERS = {
    **dict.fromkeys(_LOOKUPS, _lookup),
    **dict.fromkeys(_family("texelFetch texelFetchOffset"), _fetch),
    **dict.fromkeys(_family("textureGather textureGatherOffset textureGatherOffsets"), _gather),
    **dict.fromkeys(_family("textureGatherLodAMD textureGatherLodOffsetAMD textureGatherLodOffsetsAMD"), _gather),
    **dict.fromkeys(("textureSize", "textureSamples", "textureQueryLevels", "textureQueryLod"), _query),
    "textureQueryLOD": _query,
    **dict.fromkeys((*_family("imageLoad imageLoadLodAMD"), "imageStore", "imageStoreLodAMD"), _image),
    **dict.fromkeys(("imageSize", "imageSamples", *(f"imageAtomic{operation}" for operation in _ATOMICS)), _image),
}


def rows(name: str) -> list[Row]:
    return list(_MAKERS[name](name)) if name in _MAKERS else []


@cache
def every() -> list[tuple[str, Row]]:
    """Of each name, one row for each gate."""
    return [(name, row) for name in _MAKERS for row in {row.gate: row for row in rows(name)}.values()]
