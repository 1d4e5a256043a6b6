from dbt_clinical_eval import frames, survival


def model(dbt, session):
    cells = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__survival_cells"))
    classes = frames.to_pandas(dbt.ref("clinical_eval", "int_clinical_eval__error_classes"))
    run = frames.run_info(dbt.ref("clinical_eval", "clinical_eval__run"))
    return survival.summary(cells, classes, run)
