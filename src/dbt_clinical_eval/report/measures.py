"""Which metrics the report shows for each type of variable, and what it calls them."""

from dataclasses import dataclass
from typing import Any

from dbt_clinical_eval.report import wording
from dbt_clinical_eval.report.rows import Row

_NAMES = {
    "ppv": "PPV",
    "npv": "NPV",
    "f1": "F1",
    "macro_f1": "macro F1",
    "mcc": "MCC",
    "kappa_quadratic": "quadratic kappa",
    "kappa_linear": "linear kappa",
    "auroc": "AUROC",
    "brier": "Brier score",
    "oe_ratio": "observed over expected",
    "mae": "mean absolute error",
    "rmse": "root mean squared error",
    "r2": "R²",
    "date_ppv": "date PPV",
    "date_early": "early",
    "date_late": "late",
    "within_tolerance": "agreement",
}
_FOR_NEGATIVES = {"sensitivity": "specificity", "ppv": "NPV"}
SCORE_METRICS = ("auroc", "average_precision", "brier", "calibration_intercept", "calibration_slope")
CLASS_METRICS = ("sensitivity", "ppv", "specificity", "npv")
ERROR_METRICS = ("mae", "mean_error", "rmse")
DATE_METRICS = ("date_sensitivity", "date_ppv", "date_accuracy")
_PARAMETERS = dict.fromkeys((*DATE_METRICS, "within_tolerance"), "within") | {
    "date_early": "by over",
    "date_late": "by over",
}


@dataclass(frozen=True)
class Measure:
    metric: str
    class_label: str | None = None
    parameter: float | None = None

    @classmethod
    def of(cls, row: Row) -> "Measure":
        return cls(row.metric, row.class_label, row.parameter)

    @property
    def keys(self) -> dict[str, Any]:
        return {"metric": self.metric, "class_label": self.class_label, "parameter": self.parameter}

    @property
    def in_units(self) -> bool:
        """Whether it is in the variable's units, and not a share or a coefficient."""
        return self.metric in (*ERROR_METRICS, "mse")

    @property
    def style(self) -> wording.Format:
        return wording.quantity if self.in_units else wording.share

    def name(self, variable_type: str) -> str:
        name = _NAMES.get(self.metric, self.metric.replace("_", " "))
        if (variable_type, self.class_label) == ("binary", "negative") and self.metric in _FOR_NEGATIVES:
            return _FOR_NEGATIVES[self.metric]
        days = " days" if variable_type == "date" else ""
        if self.parameter is not None:
            name += f" {_PARAMETERS.get(self.metric, 'at day')} {self.parameter:g}{days}"
        elif self.in_units and days:
            name += " in days"
        if self.class_label is not None and (variable_type, self.class_label) != ("binary", "positive"):
            name += f" for {self.class_label}"
        return name


def overall_measures(settings: dict[str, Any]) -> list[Measure]:
    """The rows of the table of overall performance, but for those of each class."""
    kind = settings["type"]
    if kind == "binary":
        measures = [Measure(metric, "positive") for metric in (*CLASS_METRICS, "f1")]
        measures += map(Measure, ("accuracy", "kappa", *SCORE_METRICS))
    elif kind == "date":
        measures = [Measure(metric, None, max(settings["windows"])) for metric in DATE_METRICS]
        measures += map(Measure, ERROR_METRICS[:2])
    elif kind == "continuous":
        measures = [Measure(metric) for metric in (*ERROR_METRICS, "r2")]
        measures += [Measure("within_tolerance", None, limit) for limit in settings["tolerances"]]
    else:
        measures = [Measure(metric) for metric in ("accuracy", "kappa", "kappa_quadratic", "macro_f1")]
    return [*measures, Measure("completeness")]


def headline_measures(settings: dict[str, Any]) -> list[Measure]:
    """The one or two that sum a variable up; they are also drawn by stratum and by run."""
    if settings["type"] == "date":
        return [Measure("date_accuracy", None, max(settings["windows"]))]
    return overall_measures(settings)[: 2 if settings["type"] == "binary" else 1]
