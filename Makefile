PYTHON ?= python3
BIN := .venv/bin

.PHONY: run install test lint dev

run: install
	$(BIN)/fusion-lab $(FLAGS)

install:
	@$(PYTHON) start.py --install

test: dev
	$(BIN)/python -m pytest $(FLAGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# `make test EXTRAS=experiments` also tests the phone, word and pitch recognisers.
dev:
	@$(PYTHON) start.py --install dev $(EXTRAS)
