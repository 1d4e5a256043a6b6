import projects
import pytest
import servers
import studies


@pytest.fixture(scope="session")
def engine(request):
    """The engine that the test names with `on`."""
    with servers.ENGINES[request.param]() as output:
        engine = projects.ENGINES[request.param](output)
        yield engine
        engine.release()


@pytest.fixture(scope="session")
def reference_engine():
    with servers.duckdb() as output:
        yield projects.DuckDB(output)


@pytest.fixture(scope="session")
def reference(reference_engine, tmp_path_factory):
    """The awkward study, built on DuckDB."""
    study, inputs = studies.awkward()
    return projects.Project(reference_engine, tmp_path_factory.mktemp("awkward"), study, **inputs).build()


@pytest.fixture(scope="session")
def built_small(engine, tmp_path_factory):
    study, inputs = studies.small()
    project = projects.Project(engine, tmp_path_factory.mktemp("small"), study, **inputs)
    return project.build("--select", "+clinical_eval__history_changes", "+clinical_eval__acceptance")


@pytest.fixture
def small(built_small):
    """A built 40-chart study that tests share, with its configuration and package as new."""
    built_small.configure()
    projects.copy_package(built_small.package)
    return built_small
