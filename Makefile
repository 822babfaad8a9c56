PYTHON ?= python3
PARSERS := $(wildcard grammars/*/src/*.c) grammars/binding.c
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test coverage lint bench

demo: .venv-demo/installed
	.venv-demo/bin/polyshade check examples
	.venv-demo/bin/polyshade outline examples/glsl/tiled_multiply.comp
	.venv-demo/bin/polyshade outline examples/isl/matmul.isl

test: .venv/installed
	.venv/bin/python -m pytest -q -n auto

# The compiler's half of polyshade is held by the project's own tests, without any outside corpus.
coverage: .venv/installed
	.venv/bin/python -m pytest -q -n auto tests/glsl --ignore tests/glsl/proofs --cov-branch --cov-report= \
		--cov polyshade.glsl.check --cov polyshade.glsl.preprocess
	.venv/bin/coverage report --skip-covered --fail-under 95 --precision 1 --include '*/glsl/check/*'
	.venv/bin/coverage report --skip-covered --fail-under 95 --precision 1 --include '*/glsl/preprocess/*'

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

# Needs glslang and glslc on the PATH. BENCH=--help lists the rows and flags.
bench: .venv/installed
	.venv/bin/python -m tests.benchmarks.run $(BENCH)

.venv-demo/installed: pyproject.toml $(PARSERS)
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/python -m pip install --quiet --editable .
	touch $@

.venv/installed: pyproject.toml $(PARSERS)
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable '.[dev]'
	touch $@
