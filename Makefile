PYTHON ?= python3
BIN := .venv/bin
DEMO := build/demo

.PHONY: install test lint demo record

install: .venv/installed

.venv/installed: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[verify,dev]"
	touch $@

test: install
	$(BIN)/python -m pytest -n 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

demo: install
	rm -rf $(DEMO) && mkdir -p build && cp -R testdata/demo $(DEMO)
	$(BIN)/tfmigrate diff $(DEMO) --stat
	$(BIN)/tfmigrate rewrite $(DEMO) --run "train.py --steps 30" --run predict.py
	@for file in model.py predict.py; do diff -u testdata/demo/$$file $(DEMO)/$$file || true; done
	$(BIN)/tfmigrate report $(DEMO) --format html -o $(DEMO).html

# Records the tests' expected numbers again from real TensorFlow 1.15.
record: install
	@test -n "$(TF1_PYTHON)" || { echo "Set TF1_PYTHON to a Python that has TensorFlow 1.15."; exit 2; }
	for script in $$(find tests -name 'record*.py' | sort); do TF1_PYTHON="$(TF1_PYTHON)" $(BIN)/python $$script || exit; done
