from dbt_clinical_eval import frames
from dbt_clinical_eval.scores import net_benefit


def model(dbt, session):
    run = frames.run_info(dbt.ref("clinical_eval", "clinical_eval__run"))
    bands = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__score_bands"))
    groups = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__score_groups"))
    rows = net_benefit.decision_curves(bands, groups, run.z)
    return frames.publish(rows, net_benefit.COLUMNS, net_benefit.KEYS, run)
