PYTHON ?= python3
BIN := .venv/bin
SERVERS := $(BIN)/python -m scripts.servers
QUICK := tests/api/test_public.py tests/documents tests/extraction tests/flows tests/stages tests/structure tests/text

.PHONY: install demo up down wipe model check test fuzz chaos lint

install: .venv/.installed

.venv/.installed: setup.cfg pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Pagetrail needs Python 3.11 to 3.14: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[langchain,llamaindex,parquet,milvus,models,pinecone,dev]' \
		--editable examples/plugin
	$(BIN)/python -m compileall -q pagetrail streams
	touch $@

demo: export PAGETRAIL_HOME = .demo
demo: install
	@PATH="$(CURDIR)/$(BIN):$$PATH" examples/demo/run.sh

up: install
	@$(SERVERS) up
	@echo 'To use them: export PAGETRAIL_CONFIG=$(CURDIR)/config/local-cluster.yaml'

down wipe: install
	@$(SERVERS) $@

model: install
	$(BIN)/python -m scripts.local_model

check: lint
	PAGETRAIL_CORPUS=/nonexistent $(BIN)/pytest --numprocesses 2 --dist loadfile --quiet -m 'not chaos and not servers' $(QUICK)

test: install
	$(SERVERS) run $(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder --durations 15

fuzz: install
	$(BIN)/pytest -m hypothesis --hypothesis-profile fuzz

chaos: install
	$(BIN)/pytest -m chaos -s

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
