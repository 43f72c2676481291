# Needs only Python 3.11 or later. Each target installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
# Passed on unexpanded, since an address may hold a dollar sign.
override URL := $(value URL)
export URL
# The tests start many processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint wheel browser mcp meaning ocr

run: .venv/installed
	@if [ -n "$$URL" ]; then $(BIN)/faculty crawl "$$URL"; else $(BIN)/faculty demo; fi

browser mcp meaning ocr: .venv/installed
	$(BIN)/python -m pip install -q -e ".[$@]"

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/installed-dev
	rm -rf dist
	$(BIN)/python -m build --wheel

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	@touch $@ .venv/installed
