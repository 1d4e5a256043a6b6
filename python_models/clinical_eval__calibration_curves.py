from dbt_clinical_eval import frames
from dbt_clinical_eval.scores import calibration_curves


def model(dbt, session):
    run = frames.run_info(dbt.ref("clinical_eval", "clinical_eval__run"))
    bands = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__score_bands"))
    groups = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__score_groups"))
    rows = calibration_curves.curves(bands, groups, run.z)
    return frames.publish(rows, calibration_curves.COLUMNS, calibration_curves.KEYS, run)
