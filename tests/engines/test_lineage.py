"""No result table, and no input of a Python model, carries a patient id."""

import lineage
import studies
from projects import Project

ID_COLUMNS = {("patients", "patient id")} | {
    (table, "patient_id") for table in ("predictions", "labels", "development_patients")
}
LEAKING_MODEL = """
{{ clinical_eval.configure('KIND') }}
with patients as (select * from {{ ref('clinical_eval', 'int_clinical_eval__patient_rows') }}),
renamed as (select pair_id, patient_id as chart, max(score) over () as score from patients),
stacked as (select pair_id, 'none' as chart, score from renamed union all select * from renamed)
select pair_id, count(distinct chart) as charts, max(md5(chart)) as example, max(score) as score
from stacked
group by pair_id
"""
READING_MODEL = """
def model(dbt, session):
    return dbt.ref("clinical_eval", "int_clinical_eval__leak")
"""


def test_no_patient_id_leaves_the_restricted_tables(reference):
    carriers = lineage.id_carriers(reference, ID_COLUMNS)
    for table in ("error_cohorts", "rejected_rows", "review_queue", "chart_sample"):
        assert (f"clinical_eval__restricted_{table}", "patient_id") in carriers
    assert lineage.leaks(reference, carriers) == set()


def test_no_window_gathers_patient_rows(reference):
    assert lineage.gathering_windows(reference) == set()


def test_a_leak_is_found_though_renamed_stacked_and_hashed(reference_engine, tmp_path):
    study, inputs = studies.small()
    project = Project(reference_engine, tmp_path, study, **inputs)
    (project.package / "models/clinical_eval__leak.sql").write_text(LEAKING_MODEL.replace("KIND", "result"))
    (project.package / "models/int_clinical_eval__leak.sql").write_text(
        LEAKING_MODEL.replace("KIND", "working")
    )
    (project.package / "python_models/int_clinical_eval__reader.py").write_text(READING_MODEL)
    project.build()
    assert lineage.leaks(project, lineage.id_carriers(project, ID_COLUMNS)) == {
        ("clinical_eval__leak", "example"),
        ("int_clinical_eval__leak", "example"),
    }
    assert lineage.gathering_windows(project) == {"clinical_eval__leak", "int_clinical_eval__leak"}
