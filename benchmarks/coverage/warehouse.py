"""Simulated studies through a real `dbt build`: each study is four variables of one large study."""

from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from host import Host

from benchmarks.coverage import population, truth
from benchmarks.coverage.population import Population, Sample
from benchmarks.coverage.settings import Setting

VARIABLES: dict[str, dict[str, Any]] = {
    "binary": {"type": "binary"},
    "ordinal": {"type": "ordinal", "levels": list(range(population.LEVELS))},
    "continuous": {"type": "continuous", "tolerances": [truth.TOLERANCE]},
    "date": {"type": "date", "windows": [truth.WINDOW]},
}
RESULTS, WORKING = "main_clinical_eval.clinical_eval__", "main_clinical_eval_restricted.int_clinical_eval__"
# For each table: how it gives the stratum, the metric and the class.
TABLES = {
    "metrics": ("stratum", "metric", "class_label"),
    "net_benefit": ("stratum", "'net_benefit at ' || threshold", "null"),
    "stratum_gaps": ("stratum", "metric", "class_label"),
    "fairness": ("'overall'", "metric", "class_label"),
    "model_comparisons": ("stratum", "metric", "class_label"),
    "corrected_estimates": ("stratum", "metric", "class_label"),
}


def simulate(setting: Setting, studies: int, seed: int, folder: Path) -> pd.DataFrame:
    """One row for each interval of each study: section, kind, truth, ci_lower, ci_upper."""
    rng = np.random.default_rng(seed)
    charts, truths, unabstracted = [], [], []
    for study in range(studies):
        patients = population.simulate(setting, rng)
        sample = population.draw(patients, setting, rng)
        charts.append(_charts(patients, sample).assign(study=study))
        truths += [(study, *row) for row in truth.true_values(patients)]
        unabstracted += [(study, *cell, n) for cell, n in np.ndenumerate(sample.unabstracted)]

    host = _host(pd.concat(charts), setting, studies, folder)
    host.build("--select", *(f"+clinical_eval__{table}" for table in TABLES))
    _add_unabstracted(host, pd.DataFrame(unabstracted, columns=["study", "said", "site", "n"]))
    host.build("--select", "int_clinical_eval__population_counts+")
    columns = ["study", "source_table", "variable_type", "stratum", "metric", "truth"]
    return _intervals(host, pd.DataFrame(truths, columns=columns))


def _charts(patients: Population, sample: Sample) -> pd.DataFrame:
    """One row per chart and source. Ids are reused across studies, and an odd id is at site B."""
    ids = 2 * np.arange(len(sample.patients)) + patients.site[sample.patients]
    sources = [source.take(sample.patients) for source in (patients.labels, *patients.models.values())]
    return pd.concat(
        pd.DataFrame(vars(source)).assign(
            patient_id=ids, source=index, weight=sample.weights, score=population.SCORES[source.score_step]
        )
        for index, source in enumerate(sources)
    )


def _host(charts: pd.DataFrame, setting: Setting, studies: int, folder: Path) -> Host:
    path = str(folder / "charts.parquet")
    duckdb.from_df(charts).write_parquet(path)
    values = {"continuous": "continuous::int", "date": "date '2020-06-01' + date::int"}
    rows = " union all ".join(
        f"""
        select patient_id, '{name} ' || study as variable, ({values.get(name, f'"{name}"')})::text as value,
            {"score" if name == "binary" else "null"} as score, source, weight
        from '{path}'
        """
        for name in VARIABLES
    )
    study = {
        "variables": {f"{name} {i}": dict(keys) for i in range(studies) for name, keys in VARIABLES.items()},
        "strata": [{"column": "site", "reference": "A"}],
        "baseline_model": "baseline",
    }
    return Host(
        folder / "host",
        study,
        patients=f"select range as patient_id, {list(population.SITES)}[1 + range % 2] as site"
        f" from range({2 * setting.charts})",
        labels=f"select patient_id, variable, value, weight from ({rows}) where source = 0",
        predictions=f"select patient_id, variable, value, score, {list(population.MODELS)}[source] as model"
        f" from ({rows}) where source > 0",
    )


def _add_unabstracted(host: Host, counts: pd.DataFrame) -> None:
    """The rest of each predicted cohort enters as counts: as patient rows it would be 100 million of them."""
    with duckdb.connect(str(host.database)) as connection:
        connection.register("counts", counts)
        connection.execute(f"""
            insert into {WORKING}confusion_cells by name
            select
                pair_id, stratum_id, 0 as in_test_set, 1 as in_population,
                said as predicted_class, sum(n) as n
            from counts
            join {WORKING}pairs on variable = 'binary ' || study and model = 'model'
            join {WORKING}strata on stratum in ('overall', {list(population.SITES)}[1 + site])
            group by all
        """)


def _intervals(host: Host, truths: pd.DataFrame) -> pd.DataFrame:
    found = " union all ".join(
        f"""
        select
            '{table}' as section, variable, {stratum} as stratum, {metric} as metric, ci_lower, ci_upper,
            {"estimator" if table == "corrected_estimates" else "null"} as estimator
        from {RESULTS}{table}
        where model = 'model' and coalesce({class_label}, 'positive') = 'positive'
        """
        for table, (stratum, metric, class_label) in TABLES.items()
    )
    with duckdb.connect(str(host.database)) as connection:
        connection.register("truths", truths)
        return connection.sql(f"""
            select
                replace(section, 'net_benefit', 'metrics') as section,
                coalesce(estimator, truths.metric)
                    || if(variable_type = 'binary', '', ' (' || variable_type || ')')
                    || if(truths.stratum = 'B' and estimator is not null, ' in a stratum', '') as kind,
                truth, ci_lower, ci_upper
            from ({found}) as found
            join truths
                on variable = variable_type || ' ' || study
                and found.stratum = truths.stratum and found.metric = truths.metric
                and source_table = if(section in ('net_benefit', 'corrected_estimates'), 'metrics', section)
            where isfinite(truth)
                and (truths.stratum = 'overall' or section not in ('metrics', 'net_benefit'))
        """).df()
