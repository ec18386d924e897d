PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test test-long lint bench golden

demo: .venv/has-run
	$(BIN)/tiltyard demo

test: .venv/has-dev
	$(BIN)/pytest -q -n auto

# Some of these skip without nginx, or without Firefox and geckodriver on the PATH.
test-long: .venv/has-dev .venv/node_modules/axe-core
	$(BIN)/pytest -q -m long

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m bench

# Rewrites the golden transcripts. Read the diff before you commit it.
golden: .venv/has-dev
	REWRITE_GOLDEN=1 $(BIN)/pytest -q -k golden

# Without npm the test that needs it is skipped.
.venv/node_modules/axe-core: | .venv/has-dev
	-npm install --silent --no-save --ignore-scripts --prefix .venv axe-core@4.14.1

.venv/has-run: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/has-%: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[$*]"
	touch $@
