PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PEERS := .venv-peers
TRAINING := .venv-training

# Each is a folder of tests/ that needs more than Python, or minutes, and has a target of its own.
SUITES := camera mqtt packaging page windows
folder_of = $(wildcard tests/$(1) tests/e2e/$(1))
PYTEST := $(BIN)/pytest -n 2 --dist worksteal
NO_SUITES := $(foreach suite,$(SUITES),--ignore=$(call folder_of,$(suite))) --ignore=tests/training

.PHONY: run test test-all test-slow $(SUITES:%=test-%) test-training lint long vm-test bench docs weights

# A mock daemon, its page, and a console on it.
run: $(VENV)/.run
	@$(BIN)/launcher console --mock-daemon

test: $(VENV)/.test
	@$(BIN)/python -m compileall -q launcher rules # for the many processes that tests start
	LAUNCHER_ONLY_PYTHON=1 $(PYTEST) $(NO_SUITES) -m 'not slow and not real_pins' $(PYTEST_ARGS)

test-slow: $(VENV)/.test
	$(PYTEST) $(NO_SUITES) -m slow $(PYTEST_ARGS)

$(SUITES:%=test-%): test-%: $(VENV)/.suites
	$(PYTEST) $(call folder_of,$*) $(PYTEST_ARGS)

test-training: $(TRAINING)/.installed
	$(TRAINING)/bin/mypy --follow-imports=silent training
	$(TRAINING)/bin/pytest tests/training $(PYTEST_ARGS)

test-all: test test-slow $(SUITES:%=test-%) test-training

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The crash and soak tests at full length: 200 kills and 100,000 commands.
long: $(VENV)/.test
	LAUNCHER_LONG_RUN=1 $(BIN)/pytest -n 2 -rP tests/journal/test_crashes.py tests/journal/test_soak.py \
		tests/table/test_random_walk.py tests/admin/backup/test_random_walk.py

# The installer, the units and the pins, on a real kernel: see docs/contributing.md.
vm-test: $(VENV)/.vm
	$(BIN)/pytest -n 2 --dist loadgroup -v -rP tests/e2e/vm $(PYTEST_ARGS)

bench: $(VENV)/.suites $(PEERS)/.installed
	$(BIN)/python -m compileall -q launcher rules # as an install does
	$(BIN)/python -m rules.wording
	$(BIN)/python -m benchmarks $(PEERS)/bin/python

docs: $(VENV)/.run
	$(BIN)/python docs/generate.py

# The camera's networks, trained anew on drawn cards: see docs/contributing.md.
weights: $(TRAINING)/.installed $(TRAINING)/fonts
	$(TRAINING)/bin/python -m training $(TRAINING)/fonts launcher/camera/weights $(TRAINING_ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.test $(VENV)/.suites $(VENV)/.lint $(VENV)/.vm: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

$(PEERS)/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --requirement $<
	@touch $@

$(TRAINING)/.installed: pyproject.toml
	$(PYTHON) -m venv $(TRAINING)
	$(TRAINING)/bin/pip install --quiet --editable '.[training]'
	@touch $@

$(TRAINING)/fonts: training/fonts.txt | $(TRAINING)/.installed
	rm -rf $@ $@.debs && mkdir -p $@.debs/fonts
	cd $@.debs && grep -v '^#' ../../$< | while read package names; do \
		apt-get download -qq $$package && dpkg --extract $${package}_*.deb . || exit; \
		for name in $$names; do cp "$$(find usr -type f -name $$name | head -n 1)" fonts || exit; done; \
	done
	mv $@.debs/fonts $@ && rm -rf $@.debs
