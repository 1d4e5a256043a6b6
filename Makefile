# Each target sets up .venv itself. It needs make, and the Python that .python-version names.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON := .venv/bin/python
VENV_READY := .venv/ready
CI_READY := .venv/ready-ci
export DO_NOT_TRACK := 1

.PHONY: demo test test-browser lint bench coverage pins

demo: $(VENV_READY)
	.venv/bin/dbt build --profiles-dir profiles
	.venv/bin/clinical-eval report --profiles-dir profiles --output demo_report.html

test: $(VENV_READY)
	$(PYTHON) -m pytest -n 2 --dist loadscope --ignore tests/engines --ignore tests/browser

test-browser: $(CI_READY)
	$(PYTHON) -m pytest tests/browser

lint: $(CI_READY)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/sqlfluff lint models demo

bench: $(CI_READY)
	PYTHONPATH=tests $(PYTHON) -m benchmarks.speed $(CASES)

coverage: $(VENV_READY)
	PYTHONPATH=tests $(PYTHON) -m benchmarks.coverage

# dcurves, which only tests and benchmarks use, is pure Python but declares no support past 3.13.
INSTALL_PINS := $(PYTHON) -m pip install --quiet --ignore-requires-python --requirement

$(VENV_READY): requirements.txt pyproject.toml .python-version
	python$(PYTHON_VERSION) -m venv --clear .venv
	$(INSTALL_PINS) requirements.txt
	$(PYTHON) -m pip install --quiet --no-deps --editable .
	touch $@

$(CI_READY): requirements-ci.txt $(VENV_READY)
	$(INSTALL_PINS) requirements-ci.txt
	touch $@

COMPILE := .venv/bin/uv pip compile pyproject.toml --quiet --universal --python-version $(PYTHON_VERSION) --no-header --no-annotate
pins: $(CI_READY)
	$(COMPILE) --upgrade --all-extras --group test --group ci --output-file requirements-ci.txt
	$(COMPILE) --extra duckdb --extra postgres --group test --constraint requirements-ci.txt --output-file requirements.txt

include tests/engines/engines.mk
