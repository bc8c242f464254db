PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

export PATH := $(BIN):$(PATH)
# Compiled modules start several times faster, and the tests start hundreds of processes.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test bench generated

demo: $(VENV)/.installed
	$(BIN)/python examples/demo.py

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lit --succinct --verbose test
	$(BIN)/pytest -q --numprocesses=auto

bench: $(VENV)/.installed
	$(BIN)/python tools/bench.py $(BENCH_FLAGS)

# Rewrites the golden files and the reference pages. `make test` fails if they are stale.
generated: $(VENV)/.installed
	$(BIN)/python tools/update_golden.py
	$(BIN)/python tools/write_reference.py

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
