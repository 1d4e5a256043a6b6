"""The demo's report in Chromium, with no network."""

import re
import shutil

import pytest
from host import one
from playwright.sync_api import sync_playwright
from reports import read

from dbt_clinical_eval import report

ODD = "</script><img src=x onerror=alert(1)> 'é' {{7}}"
KINDS = {
    "confusion",
    "forest",
    "roc",
    "precision_recall",
    "calibration",
    "decision",
    "survival",
    "differences",
    "trend",
}


@pytest.fixture(scope="module")
def opened(demo, tmp_path_factory):
    """The page, after an earlier run and with one oddly named stratum, and all that went wrong in it."""
    odd = "'" + ODD.replace("'", "''") + "'"
    results = read(
        demo,
        "insert into @history_store "
        "select * replace ('earlier' as run_id, run_at - interval 1 day as run_at) from @history_store",
        *(
            f"update @{table} set stratum = {odd} where stratum = 'Asian'"
            for table in ("metrics", "stratum_gaps", "acceptance")
        ),
    )
    path = tmp_path_factory.mktemp("page") / "report.html"
    report.write_html(report.compose(results, 11), path)
    assert shutil.which("chromium"), "These tests need Chromium: apt-get install chromium"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, faults = browser.new_page(offline=True), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        yield page, faults
        browser.close()


def chart(page, title):
    found = page.locator("#figures-1 figure", has=page.get_by_text(title, exact=True)).locator(".chart")
    found.evaluate("chart => chart.scrollIntoView()")
    found.locator("svg .role-mark").first.wait_for(state="attached")
    return found


def test_charts_wait_until_they_are_seen_or_printed(opened):
    page, faults = opened
    assert page.locator(".chart.drawn").count() == 0
    assert page.pdf().startswith(b"%PDF")
    charts = page.eval_on_selector_all(
        ".chart",
        "all => all.map(c => [c.dataset.kind, c.querySelectorAll('.role-mark > *').length, c.offsetHeight])",
    )
    assert {kind for kind, _, _ in charts} == KINDS
    assert all(marks > 1 and height > 40 for _, marks, height in charts)
    assert not re.search("undefined|NaN|null", " ".join(page.locator(".chart text").all_text_contents()))
    assert faults == []


def test_figures_on_the_page_equal_those_in_the_tables(opened, demo):
    page, _ = opened
    keys = {"variable": "metastatic", "model": "lstm", "class_label": "positive"}
    metrics = demo.table("metrics")

    def written(metric, stratum="overall"):
        row = one(metrics, **keys, metric=metric, stratum=stratum)
        return f"{row.estimate:.3f} ({row.ci_lower:.3f} to {row.ci_upper:.3f})"

    for metric in ("Sensitivity", "PPV", "Specificity", "NPV", "F1"):
        cells = page.locator("#findings-1 .data tr", has=page.get_by_text(metric, exact=True)).locator("td")
        assert cells.all_text_contents()[2] == written(metric.lower())
    counts = one(demo.table("confusion_counts"), **keys, stratum="overall")
    drawn = chart(page, "Confusion matrix: lstm").locator(".role-mark text").all_text_contents()
    assert drawn == [f"{n:,}" for n in (counts.tp, counts.fn, counts.fp, counts.tn)]
    assert written("ppv", "White") in chart(page, "PPV by stratum").text_content()


def test_users_text_stays_text(opened):
    page, faults = opened
    assert ODD in page.locator("#findings-1").text_content()
    assert ODD[-30:] in chart(page, "PPV by stratum").text_content()
    assert page.locator("img").count() == 0
    assert faults == []


def test_the_filter_finds_a_variable(opened):
    page, _ = opened
    page.fill("#filter", "HISTO")
    assert page.locator("nav [data-variable]:visible a:first-child").all_inner_texts() == ["histology"]
