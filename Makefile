PYTHON ?= python3
BIN := .venv/bin

.PHONY: install chat test lint pin

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit("Meno needs Python 3.11 or newer." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[train,postgres,dev]'
	$(BIN)/python -m compileall -q agents bot model prompts
	touch $@

chat: install
	$(BIN)/meno chat

test: lint
	$(BIN)/pytest --numprocesses 3 --dist worksteal

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Records the installed versions. A local suffix such as +cpu exists on one platform only.
pin:
	$(BIN)/pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt
