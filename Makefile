BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
TORCH := $(shell grep '^torch==' constraints.txt)

.PHONY: run test lint constraints redis

run: .venv/installed redis
	@$(BIN)/bray

test: lint redis
	$(BIN)/python -m tests.support.models
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# torch chooses its own CUDA libraries, so they are left out.
constraints:
	$(BIN)/pip freeze --exclude-editable | sed -E 's/\+cpu$$//; /^(cuda-|nvidia-|triton=)/d' > constraints.txt

redis: .venv/created
	@$(BIN)/python -I bot/processes/install.py >&2

# New pins get a new environment, so that nothing of an older Python or library is left in it.
.venv/created: constraints.txt
	@python=$$(scripts/find-python) && "$$python" -m venv --clear .venv >&2
	@touch $@

# PyPI's torch for Linux brings gigabytes of CUDA. Without an NVIDIA GPU, look for the CPU build first:
# wherever pip is set to look, then at PyTorch's own index.
.venv/installed: pyproject.toml .venv/created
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
