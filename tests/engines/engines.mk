# The slow suites. PostgreSQL needs Debian's postgresql package, Spark needs Java 17 or later.
ENGINE_TESTS := tests/engines/test_results.py tests/engines/test_failures.py tests/engines/test_history.py

.PHONY: test-duckdb test-postgres test-spark test-dialects test-install

test-duckdb test-postgres test-spark: test-%: $(CI_READY)
	$(PYTHON) -m pytest $(ENGINE_TESTS) -k $*

test-dialects: $(CI_READY)
	$(PYTHON) -m pytest tests/engines/test_dialects.py tests/engines/test_lineage.py

test-install: $(CI_READY)
	$(PYTHON) -m pytest tests/engines/test_install.py
