PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# The benchmark's input. Any folder of feed files, and any golden questions, will do.
DATA ?= ../shared
FEEDS ?= build/bench
SEMANTIC_FEEDS ?= $(DATA)/feeds/real
QUESTIONS ?= $(foreach corpus,multihop quiz zh-news,$(DATA)/corpora/$(corpus)/questions.jsonl)

.PHONY: demo test test-models check-install bench docs

demo: $(READY)
	$(BIN)/feedask demo

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

# Downloads the semantic models on its first run.
test-models: $(READY)
	$(BIN)/pytest -m models

# Installs from a wheel and from a git URL into clean environments, and runs the commands there.
check-install: $(READY)
	$(BIN)/pytest -m install

bench: $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	test -d $(FEEDS) || $(BIN)/python $(DATA)/bin/scorecard.py home big $(FEEDS) --articles 10000
	$(BIN)/python -m bench.peer $(FEEDS) $(QUESTIONS)
	$(BIN)/python -m bench.semantic_peer $(SEMANTIC_FEEDS) bench/everyday.jsonl

docs: $(READY)
	$(BIN)/python -m tests.command_reference > docs/commands.md

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "feedask needs Python 3.11 or newer; set PYTHON")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
