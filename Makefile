# Needs Python 3.11+ and make. uv does the rest, and is fetched into .tools if it is missing.
# Only `make lint` needs Node too, to check the pages' scripts and styles.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
RUN := "$(UV)" run --locked --compile-bytecode
TOOLS := $(filter .tools/bin/uv,$(UV))

.PHONY: demo test lint bench screenshot

demo: $(TOOLS)
	$(RUN) --no-dev kmtrace view first-steps

test: $(TOOLS)
	$(RUN) python -m compileall -q kmtrace
	$(RUN) pytest

lint: $(TOOLS) node_modules/.package-lock.json
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	npm run --silent lint

bench: $(TOOLS)
	$(RUN) python -m compileall -q kmtrace
	$(RUN) --group bench python benchmarks/peers.py
	$(RUN) python benchmarks/release.py
	$(RUN) python benchmarks/sizes.py
	$(RUN) python benchmarks/ties.py

screenshot: $(TOOLS)
	$(RUN) python scripts/make_screenshot.py
	$(RUN) python scripts/make_homework_picture.py
	$(RUN) python scripts/make_output_pictures.py

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv
