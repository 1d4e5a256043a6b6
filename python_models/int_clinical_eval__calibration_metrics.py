from dbt_clinical_eval import frames
from dbt_clinical_eval.scores import calibration_metrics


def model(dbt, session):
    run = frames.run_info(dbt.ref("clinical_eval", "clinical_eval__run"))
    logits = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__score_logits"))
    bands = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__score_bands"))
    groups = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__score_groups"))
    rows = calibration_metrics.metrics(logits, bands, groups, run.z)
    return frames.typed(rows.assign(run_id=run.run_id), calibration_metrics.COLUMNS)
