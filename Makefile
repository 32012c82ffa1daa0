# Every target sets up what it needs. docs/development.md describes them.

VENV := .venv
BIN := $(VENV)/bin
UV := .tools/bin/uv
NPM := $(BIN)/python -m tools.npm
CARGO := $(BIN)/python -m tools.cargo
PYTEST = $(BIN)/pytest $(ARGS)

# Trust what the system trusts, such as a company's proxy.
export UV_SYSTEM_CERTS ?= true

# Python 3.15 or newer from PATH, or else conda-forge's, which an older Python installs.
FETCHED_PYTHON := .tools/python/bin/python3
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null
ifndef PYTHON
PYTHON := $(or $(shell for name in python3 python3.15; do \
	$$name $(IS_RECENT) && echo $$name && break; done), \
	$(FETCHED_PYTHON))
endif
ANY_PYTHON := $(if $(filter $(FETCHED_PYTHON),$(PYTHON)),python3,$(PYTHON))

# Python and clang-tidy are found through PATH, because the checkout's own path may hold spaces.
MAKE_C := PATH="$$PWD/$(BIN):$$PATH" $(MAKE) --no-print-directory --silent

PYTHON_READY := $(VENV)/.installed
NODE_READY := frontend/node_modules/.installed
DASHBOARD := frontend/dist/index.html
# With the folders, whose times change when a file is removed.
DASHBOARD_SOURCES := $(shell find frontend/src) $(wildcard frontend/*.html frontend/*.ts frontend/*.json)

.DEFAULT_GOAL := setup
.DELETE_ON_ERROR:
.PHONY: demo setup device-sw system-packages bench lock wheel format lint lint-python lint-probe lint-rust lint-frontend \
	lint-transkernel test-transkernel \
	test test-sdk test-backend test-agents test-probe test-tools test-frontend test-browser test-end-to-end

demo: setup
	@exec $(BIN)/boardyard up --demo $(ARGS)

setup: $(PYTHON_READY) device-sw $(DASHBOARD)

$(UV):
	@echo "Installing uv"
	@$(ANY_PYTHON) tools/install_uv.py .tools

$(FETCHED_PYTHON): | $(UV)
	@echo "Installing Python 3.15 from conda-forge"
	@$(UV) tool run --quiet --python $(ANY_PYTHON) --constraints requirements.lock --with py-rattler \
		python -P sdk/boardyard/conda_install.py "$$PWD/.tools/python" "python 3.15.*"

$(PYTHON_READY): requirements.lock pyproject.toml | $(UV) $(filter $(FETCHED_PYTHON),$(PYTHON))
	@echo "Installing Python packages"
	@$(BIN)/python $(IS_RECENT) || $(UV) venv --quiet --allow-existing --python "$(PYTHON)" $(VENV)
	@$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode --require-hashes -r requirements.lock
	@$(UV) pip install --quiet --python $(BIN)/python --no-deps --no-build-isolation --editable . \
		--editable device-sw/transkernel
	@touch $@

device-sw: $(PYTHON_READY)
	@test -d device-sw/probe/build || echo "Building the probe and the examples; the first time, Zig builds its C library too"
	+@$(MAKE_C) -C device-sw/probe
	+@$(MAKE_C) -C examples

$(NODE_READY): frontend/package-lock.json | $(PYTHON_READY)
	@echo "Installing the dashboard's packages"
	@$(NPM) ci --include=dev --loglevel=error
	@touch $@

$(DASHBOARD): $(NODE_READY) $(DASHBOARD_SOURCES)
	@echo "Building the dashboard"
	@$(NPM) run --silent build -- --logLevel=warn

system-packages: $(PYTHON_READY)
	@$(BIN)/python -m tests.system_packages

test: setup system-packages lint test-frontend
	$(PYTEST)

lint: lint-python lint-probe lint-transkernel lint-rust lint-frontend

lint-python: $(PYTHON_READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-probe: $(PYTHON_READY)
	+$(MAKE_C) -C device-sw/probe lint

lint-transkernel: $(PYTHON_READY)
	+$(MAKE_C) -C device-sw/transkernel lint

lint-rust: $(PYTHON_READY)
	$(CARGO) fmt --check
	$(CARGO) clippy --quiet --locked --all-targets -- -D warnings
	$(CARGO) clippy --quiet --locked --package probe --no-default-features -- -D warnings

lint-frontend: $(NODE_READY)
	$(NPM) run lint
	$(NPM) run typecheck

test-frontend: $(NODE_READY)
	$(NPM) test

test-sdk test-backend test-agents test-tools: test-%: setup
	$(PYTEST) tests/$*

test-probe: device-sw
	$(PYTEST) tests/device_sw --ignore tests/device_sw/transkernel

test-transkernel: $(PYTHON_READY)
	$(PYTEST) tests/device_sw/transkernel

test-browser: setup system-packages
	$(PYTEST) tests/browser

test-end-to-end: setup
	$(PYTEST) tests/end_to_end

bench: $(if $(NAME),setup)
	$(if $(NAME),,$(error Name a benchmark of bench/, as in: make bench NAME=traces))
	@! grep -q '^bench = ' pyproject.toml || \
		$(UV) pip install --quiet --python $(BIN)/python --constraints requirements.lock --group bench
	@$(BIN)/python -m bench.$(NAME) $(ARGS)

format: $(PYTHON_READY) $(NODE_READY)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(CARGO) fmt
	$(NPM) run format

lock: | $(UV)
	$(UV) pip compile --quiet pyproject.toml --all-extras --group dev --universal --python-version 3.15 \
		--generate-hashes --no-annotate --custom-compile-command "make lock" --output-file requirements.lock $(ARGS)
	for wanted in device-sw/*/requirements.in; do \
		$(UV) pip compile --quiet $$wanted --constraints requirements.lock --universal --python-version 3.15 \
		--generate-hashes --no-annotate --custom-compile-command "make lock" --output-file $${wanted%.in}.lock; done

wheel: $(PYTHON_READY)
	$(UV) build --python $(BIN)/python --no-build-isolation
