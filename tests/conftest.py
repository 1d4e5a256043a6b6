import fcntl

import pytest
import yaml
from host import ROOT, Warehouse, run_dbt


@pytest.fixture(scope="session")
def demo(tmp_path_factory, request):
    """The demo, built once and shared by every pytest worker through its own copy."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "demo"
    folder.mkdir(exist_ok=True)
    database = folder / "warehouse.duckdb"
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "built").exists():
            output = {"type": "duckdb", "path": str(database), "schema": "demo", "threads": 2}
            profile = {"clinical_eval": {"target": "test", "outputs": {"test": output}}}
            (folder / "profiles.yml").write_text(yaml.safe_dump(profile))
            paths = [
                "--profiles-dir",
                folder,
                "--target-path",
                folder / "target",
                "--log-path",
                folder / "logs",
            ]
            outcome = run_dbt(ROOT, "build", "--warn-error", *map(str, paths))
            assert outcome.ok, outcome.output[-6000:]
            (folder / "built").touch()
        copy = tmp_path_factory.mktemp("demo_copy") / database.name
        copy.write_bytes(database.read_bytes())
    return Warehouse(copy, "demo")
