"""The kinds of study that are simulated. Each study draws its own values from these ranges."""

from dataclasses import dataclass

COMMON, RARE = (0.2, 0.5), (0.03, 0.07)
USUAL_ERRORS = (0.03, 0.25)


@dataclass(frozen=True)
class Setting:
    name: str
    charts: int
    prevalence: tuple[float, float]
    error_rate: tuple[float, float]
    oversampled: bool  # half the charts are predicted positives, and the labels carry weights


def _settings(charts: int) -> list[Setting]:
    few_errors = (0.0, 6 / charts)
    return [
        Setting(f"common-{charts}", charts, COMMON, USUAL_ERRORS, oversampled=False),
        Setting(f"rare-{charts}", charts, RARE, USUAL_ERRORS, oversampled=False),
        Setting(f"oversampled-{charts}", charts, RARE, USUAL_ERRORS, oversampled=True),
        Setting(f"excellent-{charts}", charts, COMMON, few_errors, oversampled=False),
        Setting(f"excellent-oversampled-{charts}", charts, RARE, few_errors, oversampled=True),
    ]


SETTINGS = {setting.name: setting for charts in (200, 2000) for setting in _settings(charts)}
