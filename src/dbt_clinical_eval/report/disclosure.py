"""The rules that keep small counts off the page and out of its data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from dbt_clinical_eval.report.rows import Row


@dataclass(frozen=True)
class Disclosure:
    min_count: int

    @property
    def is_on(self) -> bool:
        return self.min_count > 1

    @property
    def too_few(self) -> str:
        return f"fewer than {self.min_count}"

    def hides(self, *counts: float | None) -> bool:
        """Whether any of these counts is small. Zero is not."""
        return any(count is not None and 0 < abs(count) < self.min_count for count in counts)

    @property
    def _step(self) -> int:
        return max(self.min_count - 1, 5)

    def rounded(self, count: float) -> int:
        return self._step * int(count / self._step + 0.5)

    def count(self, count: float, exact: bool) -> str:
        """A count as shown. It must not be exact where subtracting it from others would give a hidden one."""
        if self.hides(count):
            return f"<{self.min_count}"
        if exact or count == 0 or not self.is_on:
            return f"{int(count):,}"
        if self.rounded(count) < self.min_count:  # it would pass for a small count
            return f"{self.min_count}\N{EN DASH}{self.rounded(count) + (self._step - 1) // 2}"
        return f"~{self.rounded(count):,}"

    def thin(self, points: Iterable[Row], totals: Callable[[Row], Sequence[float]]) -> list[Row]:
        """The points of a curve such that no running total is small, or moves by a small count."""
        kept: list[Row] = []
        for point in points:
            now = totals(point)
            steps = [a - b for a, b in zip(now, totals(kept[-1]), strict=True)] if kept else []
            if not self.hides(*now, *steps):
                kept.append(point)
        return kept
