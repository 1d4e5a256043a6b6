# Each target sets up .venv itself. It needs Python 3.11 or later and make.
PYTHON := .venv/bin/python
VENV_READY := .venv/ready
export DO_NOT_TRACK := 1

.PHONY: demo test test-browser lint bench coverage

demo: $(VENV_READY)
	.venv/bin/dbt build --profiles-dir profiles
	.venv/bin/clinical-eval report --profiles-dir profiles --output demo_report.html

test: $(VENV_READY)
	$(PYTHON) -m pytest -n 2 --dist loadscope --ignore tests/engines --ignore tests/browser

test-browser: $(VENV_READY)
	$(PYTHON) -m pytest tests/browser

lint: $(VENV_READY)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	$(PYTHON) tests/lint_sql.py

bench: $(VENV_READY)
	PYTHONPATH=tests $(PYTHON) -m benchmarks.speed $(CASES)

coverage: $(VENV_READY)
	PYTHONPATH=tests $(PYTHON) -m benchmarks.coverage

$(VENV_READY): requirements.txt pyproject.toml
	python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --requirement requirements.txt
	$(PYTHON) -m pip install --quiet --no-deps --editable .
	touch $@

include tests/engines/engines.mk
