PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NODE_BIN := node_modules/.bin
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
# On every core, where pip would use one. Some packages hold files that are not meant to compile.
BYTECODE := $(BIN)/python -W ignore -m compileall -qq -j 0 src $(VENV)/lib || true

.PHONY: run demo serve test check check-page verify fuzz bench

run: $(VENV)/.core  ## the main job
	$(BIN)/oddsmith compare "6D H17 DAS LS" --seed 1

demo: $(VENV)/.core  ## watch a trained player
	$(BIN)/oddsmith train "6D H17 DAS LS" q-learning -n 20M --seed 1 --out $(VENV)/demo.player --force
	$(BIN)/oddsmith play "6D H17 DAS LS" $(VENV)/demo.player --hints -n 20

serve: $(VENV)/.web  ## the web app
	$(BIN)/oddsmith serve

test: check  ## the quick tests and the manual's examples, after the checks
	$(BIN)/pytest --numprocesses 2 --dist worksteal

check: $(VENV)/.dev check-page  ## lint, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-page: $(VENV)/.dev node_modules/.installed  ## the same for the page, against the API as the server describes it
	$(NODE_BIN)/biome ci --error-on-warnings
	mkdir -p build
	$(BIN)/python -m tests.openapi > build/openapi.json
	$(NODE_BIN)/openapi-typescript build/openapi.json --root-types --root-types-no-schema-prefix --output build/api.d.ts
	$(NODE_BIN)/tsc

verify: $(VENV)/.rival node_modules/.installed  ## the full-size figures
	$(BIN)/pytest -m verify -v -rP --durations 0

fuzz: $(VENV)/.dev  ## ten minutes on each parser
	$(PIP) --group fuzz
	$(BIN)/python -m tests.fuzz

bench: $(VENV)/.bench  ## speed beside the peers; keep the machine quiet
	$(BYTECODE)
	$(BIN)/python -m benchmarks

node_modules/.installed: package.json
	@command -v npm > /dev/null || { echo "Checking the page needs Node.js and npm. Install them."; exit 1; }
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

$(VENV)/.core: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable .
	$(BYTECODE)
	touch $@

$(VENV)/.web: $(VENV)/.core
	$(PIP) --editable ".[web,deep]"
	$(BYTECODE)
	touch $@

$(VENV)/.dev: $(VENV)/.core
	$(PIP) "pip>=25.1"
	$(PIP) --editable ".[all]" --group dev
	$(BYTECODE)
	touch $@

# Its own requirements would hold NumPy back, though it runs on ours.
$(VENV)/.rival: $(VENV)/.dev
	$(PIP) --group verify
	$(PIP) --no-deps lasvegas==0.2.0 tabulate tqdm
	$(BYTECODE)
	touch $@

$(VENV)/.bench: $(VENV)/.rival
	$(PIP) --group bench
	$(BYTECODE)
	touch $@
