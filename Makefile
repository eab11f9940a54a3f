PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet

# The stack's tools and functions run on Lambda's Python, which need not be the one above.
PYTHON313 ?= $(shell for p in python3.13 $${PYENV_ROOT:-$$HOME/.pyenv}/versions/3.13*/bin/python3.13; do \
	$$p -c 'import sys; print(sys.executable)' 2>/dev/null && break; done)
TOOLS := .venv-stack/sam/.installed .venv-stack/emulator/.installed
# A real OpenID provider, for the tests of sign-in.
PROVIDER := tests/identity/provider
TESTING := .venv/.dev $(if $(PYTHON313),$(TOOLS)) $(if $(shell command -v npm),$(PROVIDER)/node_modules)
# The stack comes last, as its cold starts need the cores that the other half has left by then.
OUTSIDE := tests/browser tests/stack

QUICK := language policy pipeline/test_pipeline.py replay/test_replay.py replay/test_scenarios.py formats \
	sources/test_facts.py sources/test_verbatim.py rules/test_kinds.py knowledge/test_index.py ingest/test_passages.py

# Otherwise an environment that was made without pip would pass for a whole one next time.
.DELETE_ON_ERROR:
.PHONY: run install test test-engine test-outside quick lint bench soak lock tools llama stack redeploy machine events

run: install
	$(BIN)/konkyo serve

install: .venv/.run

# In two halves, which `make -j2 test` runs side by side.
test: test-engine test-outside

test-engine: $(TESTING)
	$(BIN)/pytest $(addprefix --ignore=,$(OUTSIDE))

test-outside: $(TESTING)
	$(BIN)/pytest $(OUTSIDE)

quick: .venv/.dev
	$(BIN)/pytest -q $(addprefix tests/,$(QUICK))

tools: .venv/.run .venv-stack/sam/.installed

# Needs micromamba.
llama: .venv/.dev
	$(BIN)/python -m tests.llm.llama

stack: .venv/.dev $(TOOLS)
	$(BIN)/python -m tests.stack

redeploy: .venv/.dev
	$(BIN)/python -m tests.stack redeploy

machine: .venv/.run
	$(BIN)/python -m konkyo.aws.machine > functions/state_machine.asl.json

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev $(if $(PYTHON313),$(TOOLS))
	$(BIN)/python -m tests.benchmarks

soak: .venv/.dev
	$(BIN)/python -m tests.soak

events: .venv/.dev
	$(BIN)/python -m tests.stack.samples

# Needs uv.
LOCK := uv pip compile --quiet --universal --no-header --no-annotate
lock:
	$(LOCK) --python-version 3.11 pyproject.toml --extra dev -o requirements/dev.txt
	$(LOCK) --python-version 3.11 pyproject.toml -c requirements/dev.txt -o requirements/run.txt
	$(LOCK) --python-version 3.13 requirements/sam.in -o requirements/sam.txt
	$(LOCK) --python-version 3.13 requirements/emulator.in -o requirements/emulator.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Konkyo needs Python 3.11 or newer: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/.%: requirements/%.txt pyproject.toml | $(BIN)/python
	$(PIP) -r $< -e .
	@touch $@

# Each has its own environment, as SAM pins its libraries exactly.
.venv-stack/%/.installed: requirements/%.txt
	@test -n "$(PYTHON313)" || { echo "This needs Python 3.13: make PYTHON313=..." >&2; exit 1; }
	$(PYTHON313) -m venv --clear $(@D)
	$(@D)/bin/python -m pip --disable-pip-version-check install --quiet -r $<
	@touch $@

$(PROVIDER)/node_modules: $(PROVIDER)/package-lock.json
	cd $(PROVIDER) && npm ci --silent --ignore-scripts --no-audit --no-fund
	@touch $@
