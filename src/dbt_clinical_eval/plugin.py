"""Everything that reaches into dbt-core. dbt calls its plugin interface experimental, so it stays here."""

import gc
import traceback
from collections.abc import Iterator
from functools import partial
from typing import Any

from dbt.adapters.factory import get_adapter
from dbt.config.runtime import RuntimeConfig
from dbt.context.context_config import BaseContextConfigGenerator
from dbt.plugins.manager import dbtPlugin
from dbt_common.exceptions import DbtRuntimeError

from dbt_clinical_eval import __version__

ALLOCATIONS_PER_COLLECTION = 50_000

_all_host_configs = BaseContextConfigGenerator._active_project_configs


def host_configs(self: Any, fqn: list[str], resource_type: Any) -> Iterator[dict[str, Any]]:
    """Keep a host's top-level +materialized, which outranks even a model's own config, off this package.

    A Python model cannot be a view. What the host sets under `models: clinical_eval:` still applies.
    """
    project_wide, *specific = _all_host_configs(self, fqn, resource_type)
    if fqn[0] == "clinical_eval":
        project_wide.pop("materialized", None)
    return iter([project_wide, *specific])


class PythonRunner:
    """What the package's macros see as `adapter.config.clinical_eval_python`."""

    version = __version__

    def __init__(self, config: RuntimeConfig) -> None:
        self._config = config

    def prepare(self) -> None:
        """Look for garbage less often: at Python's default, that takes a tenth of a small build."""
        young, *older = gc.get_threshold()
        if 0 < young < ALLOCATIONS_PER_COLLECTION:
            gc.set_threshold(ALLOCATIONS_PER_COLLECTION, *older)

    def run(self, compiled_code: str, path: str, relation: str) -> int:
        """Run a Python model in this process, store its frame as the new table `relation`, count the rows."""
        from dbt_clinical_eval import transfer

        adapter = get_adapter(self._config)
        module: dict[str, Any] = {}
        try:
            exec(compile(compiled_code, path, "exec"), module)
            frame = module["model"](module["dbtObj"](partial(transfer.read, adapter)), None)
            transfer.write(adapter, frame, relation)
        except Exception as error:
            raise DbtRuntimeError(f"Python model failed:\n{traceback.format_exc()}") from error
        return len(frame)


class ClinicalEvalPlugin(dbtPlugin):
    def initialize(self) -> None:
        RuntimeConfig.clinical_eval_python = property(PythonRunner)  # type: ignore[attr-defined]
        BaseContextConfigGenerator._active_project_configs = host_configs  # type: ignore[method-assign]
