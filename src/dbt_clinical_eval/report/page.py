"""Writes the report as one HTML file that needs no network."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from dbt_clinical_eval.report import blocks, charts
from dbt_clinical_eval.report.document import Document


def write_html(document: Document, path: Path) -> None:
    environment = Environment(
        loader=PackageLoader(__package__ or "", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.tests["kind"] = lambda value, name: isinstance(value, getattr(blocks, name))
    kinds = sorted({figure.kind for section in document.sections for figure in section.figures})
    page = environment.get_template("report.html").render(
        document=document,
        specifications={kind: charts.specification(kind) for kind in kinds},
        libraries=charts.libraries(),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
