PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: start install wheel site

# Set up if need be, and open the course in JupyterLab.
start: .venv/.course
	$(BIN)/course start

install: .venv/.course

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo "The course needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.course: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing the course into .venv. The first time takes a few minutes."
	$(PIP) -r requirements.txt -e .
	@touch $@

# The students' package, which Colab asks for while the repository has no address.
EDITION := .
wheel: | $(BIN)/pip
	@rm -f dist/tool_calling_course-*.whl
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist $(EDITION)
	@ls dist/*.whl

# The lessons and the manual as a web site, in build/site.
site: | $(BIN)/pip
	$(PIP) -r $(EDITION)/website/requirements.txt
	@rm -rf build/site
	$(BIN)/python -m sphinx --quiet --doctree-dir build/doctrees --fresh-env $(EDITION)/website build/site
	@echo "To read it: $(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site"

# The student edition's Makefile ends here.

.PHONY: edition recordings test test-model lint diagrams test-mutants test-installs test-colab pins
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 \
  --annotation-style line --custom-compile-command "make pins"

install: .venv/.dev

.venv/.dev: tests/requirements.txt .venv/.course
	$(PIP) -r tests/requirements.txt
	@touch $@

# This folder holds the answers, so here the wheel and the site are built from a fresh student edition.
EDITION := ./build/edition
wheel: edition
site: recordings edition
.NOTPARALLEL:
edition: .venv/.course
	@rm -rf $(EDITION)
	@$(BIN)/course release $(EDITION) >/dev/null

# Runs the lessons that have changed. `make site LESSONS="3 5"` runs no others.
recordings: .venv/.course
	$(BIN)/course record $(LESSONS)

# test_network.py compares the trainer with peft. It needs torch: run it where you train.
WITHOUT_TORCH := --ignore tests/training/test_network.py
test: lint
	$(BIN)/python -m pytest -m "not install and not model" $(WITHOUT_TORCH) \
	  --ignore tests/lessons/test_mutants.py \
	  --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder $(PYTEST_FLAGS)

# Every lesson's claims, and the serving, on the real model. It uses all the cores itself.
test-model: install
	$(BIN)/python -m pytest -m "model and not install" $(WITHOUT_TORCH) $(PYTEST_FLAGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

diagrams: install
	$(BIN)/python -m solutions.diagrams.draw $(NAMES)

# Run this after changing a check.
test-mutants: install
	$(BIN)/python -m pytest tests/lessons/test_mutants.py $(PYTEST_FLAGS)

# These two build new environments, so they need the network, and Python 3.11, 3.12, 3.13 and 3.15.
test-installs: install
	$(BIN)/python -m pytest tests/delivery/test_installs.py tests/delivery/test_binder.py \
	  tests/term/test_gradescope.py tests/lessons/test_own_subject.py $(PYTEST_FLAGS)

test-colab: install
	$(BIN)/python -m pytest tests/delivery/test_colab.py $(PYTEST_FLAGS)

# Bring the pins in step with pyproject.toml. `make pins UPGRADE=--upgrade` moves them all forward.
pins: install
	$(COMPILE) $(UPGRADE) pyproject.toml --extra lab --extra teach -o requirements.txt
	$(COMPILE) $(UPGRADE) --group dev --no-annotate --constraints requirements.txt -o tests/requirements.txt
	$(COMPILE) --group site --no-annotate --constraints tests/requirements.txt -o docs/site/requirements.txt
