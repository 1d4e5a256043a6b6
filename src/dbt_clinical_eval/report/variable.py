"""One variable's share of the results, and what may be shown of it."""

from collections import Counter
from functools import cached_property
from itertools import combinations
from typing import Any

from dbt_clinical_eval.report import measures, wording
from dbt_clinical_eval.report.disclosure import Disclosure
from dbt_clinical_eval.report.measures import Measure
from dbt_clinical_eval.report.rows import Row, Rows
from dbt_clinical_eval.report.warehouse import Results

MOST_CLASSES = 10
MISSING = "(missing)"
HIDDEN = "hidden"


class Variable:
    def __init__(self, name: str, results: Results, disclosure: Disclosure) -> None:
        self.name = name
        self.study = results.study
        self.settings: dict[str, Any] = results.study["variables"][name]
        self.type: str = self.settings["type"]
        self.disclosure = disclosure
        self.headlines = measures.headline_measures(self.settings)
        self._tables = results.tables
        self._own: dict[str, Rows] = {}

    def __getitem__(self, table: str) -> Rows:
        if table not in self._own:
            self._own[table] = self._tables[table].where(variable=self.name)
        return self._own[table]

    @cached_property
    def overall(self) -> Rows:
        return self["metrics"].where(stratifier="overall", stratum="overall")

    @cached_property
    def models(self) -> list[str]:
        """In alphabetical order, with the baseline last."""
        baselines = self["model_comparisons"].distinct("baseline_model")
        return sorted(self.overall.distinct("model"), key=lambda model: (model in baselines, model))

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The patients in each model's test set."""
        counted = {row.model: int(row.n) for row in self.overall.where(metric="completeness")}
        return {model: counted.get(model, 0) for model in self.models}

    @property
    def is_evaluated(self) -> bool:
        return any(self.sizes.values())

    def missing_prediction(self, model: str) -> str:
        """How a missing answer of this model is read: miss, negative or exclude."""
        policy = self.settings.get("missing_prediction", "miss")
        if isinstance(policy, dict):
            policy = {name.strip().lower(): value for name, value in policy.items()}.get(model.lower())
        return str(policy or "miss")

    @property
    def is_weighted(self) -> bool:
        return any("weighted" in row.method for row in self.overall.where(metric="completeness"))

    @property
    def has_survival(self) -> bool:
        return bool(self["survival_summary"])

    @cached_property
    def classes(self) -> list[str]:
        """The commonest classes, in their own order.

        A rare class that the study does not declare is left out: its name could be a patient's free text.
        """
        matrix, declared = self["confusion_matrix"], self.type == "binary" or "levels" in self.settings
        order: dict[str, int] = {}
        patients = Counter[tuple[str, str]]()
        for cell in matrix:
            order |= {cell.reference_value: cell.reference_order, cell.predicted_value: cell.predicted_order}
            for label in {cell.reference_value, cell.predicted_value} - {MISSING}:
                patients[label, cell.model] += cell.n
        most = {label: n for (label, _), n in sorted(patients.items(), key=lambda item: item[1])}
        shown = [label for label, n in most.items() if declared or (n and not self.disclosure.hides(n))]
        commonest = sorted(shown, key=lambda label: (-most[label], label))[:MOST_CLASSES]
        return sorted(commonest, key=order.__getitem__, reverse=self.type == "binary")

    @property
    def has_other_classes(self) -> bool:
        return bool(set(self.overall.distinct("class_label")) - {None, *self.classes})

    @cached_property
    def focus(self) -> str | None:
        """The class whose errors are analysed."""
        row = self["confusion_counts"].one()
        return row.class_label if row and row.class_label in self.classes else None

    def counts_are_exact(self, model: str) -> bool:
        """False where exact counts would give a hidden one away by subtraction."""
        return self.sizes[model] not in self._rounded_sizes

    @cached_property
    def _rounded_sizes(self) -> set[int]:
        # Models with test sets of one size share their reference totals, so they are rounded together.
        hides = self.disclosure.hides
        models = {cell.model for cell in self["confusion_matrix"] if hides(cell.n)}
        for row in self.overall:
            if row.numerator is not None and row.estimate is not None and row.class_label is None:
                hits = round(row.n * row.estimate)
                models |= {row.model} if hides(hits, row.n - hits) else set()
        close = {
            size for pair in combinations(self.sizes.values(), 2) if hides(pair[0] - pair[1]) for size in pair
        }
        return {self.sizes[model] for model in models} | close

    def metric(
        self, model: str, measure: Measure, stratifier: str = "overall", stratum: str = "overall"
    ) -> Row:
        return self["metrics"].one(model=model, stratifier=stratifier, stratum=stratum, **measure.keys)

    def has_small_class(self, model: str, *stratum: str) -> bool:
        """Whether the positives or the negatives are too few to show what is made from scores."""
        rows = [
            self.metric(model, Measure("sensitivity", label), *stratum) for label in ("positive", "negative")
        ]
        return any(row and self.disclosure.hides(row.n) for row in rows)

    def hides(self, row: Row) -> bool:
        """Whether this row of `metrics` is made from too few patients."""
        stratum = (row.stratifier, row.stratum)
        if row.metric in (*measures.SCORE_METRICS, "kappa") and self.has_small_class(row.model, *stratum):
            return True
        if row.metric == "f1":
            parts = [
                self.metric(row.model, Measure(part, row.class_label), *stratum)
                for part in ("sensitivity", "ppv")
            ]
            return self.disclosure.hides(*(part.n for part in parts))
        return self.disclosure.hides(row.n)

    def shows(self, row: Row | None) -> bool:
        return row is not None and row.estimate is not None and not self.hides(row)

    def cell(self, model: str, measure: Measure) -> str:
        """An overall estimate with its limits, or why there is none."""
        row = self.metric(model, measure)
        if row is None:
            return "\N{EN DASH}"
        if self.hides(row):
            return HIDDEN
        if row.estimate is None:
            return f"undefined: {row.undefined_reason}"
        return wording.interval(row, measure.style)

    def survival(self, model: str, label: str | None, clock: str, cohort: str, metric: str) -> Rows:
        return self["survival_summary"].where(
            model=model, class_label=label, clock=clock, cohort=cohort, metric=metric
        )

    def shows_survival(self, model: str, label: str | None, clock: str, cohort: str) -> bool:
        """Whether the cohort has patients, and neither they nor their events are too few."""
        events = self.survival(model, label, clock, cohort, "events").one()
        return bool(events and events.n and not self.disclosure.hides(events.n, events.estimate))

    @property
    def clock(self) -> str:
        """The clock of the replication."""
        return "own" if self.settings.get("index_date") else "shared"
