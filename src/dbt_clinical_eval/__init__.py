"""The Python half of the clinical_eval dbt package."""

__version__ = "0.1.0"


def __getattr__(name: str) -> list[type]:
    """Give dbt the `plugins` list that it asks every `dbt_*` module for; other importers never load dbt."""
    if name != "plugins":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from dbt_clinical_eval.plugin import ClinicalEvalPlugin

    return [ClinicalEvalPlugin]
