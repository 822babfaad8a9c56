"""Compiles the committed parsers into the wheel; the rest of the build is in pyproject.toml."""

from glob import glob

from setuptools import Extension, setup


def grammar(name: str) -> Extension:
    return Extension(
        f"polyshade.syntax._{name}",
        sources=["grammars/binding.c", *sorted(glob(f"grammars/{name}/src/*.c"))],
        include_dirs=[f"grammars/{name}/src"],
        define_macros=[("GRAMMAR", name), ("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
    )


setup(
    ext_modules=[grammar("glsl"), grammar("isl")],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
