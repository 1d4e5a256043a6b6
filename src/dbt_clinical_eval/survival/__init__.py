"""Survival of the error groups, and replication, from cells that SQL has counted."""

from dbt_clinical_eval.survival.replicate import replication
from dbt_clinical_eval.survival.tables import comparisons, curves, summary

__all__ = ["comparisons", "curves", "replication", "summary"]
