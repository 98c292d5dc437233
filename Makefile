PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
TORCH := $(shell grep '^torch==' constraints.txt)

.PHONY: run test lint constraints redis

run: .venv/installed redis
	@$(BIN)/bray

test: lint redis
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

constraints:
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

redis: | $(BIN)/pip
	@$(BIN)/python -I bot/processes/install.py >&2

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Bray needs Python 3.11 or later. Install it, then run this again." >&2; exit 1; }
	@$(PYTHON) -m venv .venv >&2

# PyPI's torch for Linux brings gigabytes of CUDA. Without an NVIDIA GPU, look for the CPU build first:
# wherever pip is set to look, then at PyTorch's own index.
.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Bray and its dependencies into .venv. The first time takes a few minutes." >&2
	@if [ "$$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then \
		$(PIP) --no-deps '$(TORCH)+cpu' 2>/dev/null \
		|| $(PIP) --no-deps --retries 1 --index-url https://download.pytorch.org/whl/cpu '$(TORCH)' \
		|| echo "torch's CPU build is out of reach, so its larger CUDA build is installed instead."; \
	fi >&2
	@$(PIP) -c constraints.txt -e . >&2
	@touch $@

.venv/installed-dev: .venv/installed
	@$(PIP) -c constraints.txt -e '.[dev]' >&2
	@touch $@
