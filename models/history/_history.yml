version: 2

models:
  - name: int_clinical_eval__history_rows
    description: This run's metrics, as the history stores them.

  - name: clinical_eval__history
    description: >-
      The metrics of every run so far. One row per run, variable, model, stratum, class, metric and parameter.
      The rows are kept in clinical_eval__history_store, which is the table to back up.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: A hash of the run and the row's keys. Never null.
      - name: run_id
        description: The run that made the row.
      - name: format_version
        description: The version of the storage format that the row was written in.
      - name: run_at
        description: When the run started, in UTC.
      - name: study_name
        description: The study's name at that run.
      - name: study_fingerprint
        description: A hash of the resolved study. Runs that share it are comparable.
      - name: package_version
        description: The release of clinical_eval that made the row.
      - name: variable
        description: "{{ doc('clinical_eval_variable') }}"
      - name: model
        description: "{{ doc('clinical_eval_model') }}"
      - name: stratifier
        description: "{{ doc('clinical_eval_stratifier') }}"
      - name: stratum
        description: "{{ doc('clinical_eval_stratum') }}"
      - name: class_label
        description: "{{ doc('clinical_eval_class_label') }}"
      - name: metric
        description: "{{ doc('clinical_eval_metric') }}"
      - name: parameter
        description: "{{ doc('clinical_eval_parameter') }}"
      - name: estimate
        description: "{{ doc('clinical_eval_estimate') }}"
      - name: ci_lower
        description: "{{ doc('clinical_eval_ci_lower') }}"
      - name: ci_upper
        description: "{{ doc('clinical_eval_ci_upper') }}"
      - name: std_error
        description: "{{ doc('clinical_eval_std_error') }}"
      - name: n
        description: "{{ doc('clinical_eval_n') }}"
      - name: method
        description: "{{ doc('clinical_eval_method') }}"
      - name: undefined_reason
        description: "{{ doc('clinical_eval_undefined_reason') }}"
      - name: test_set_size
        description: The patients in the whole test set of this variable and model, unweighted.

  - name: clinical_eval__history_changes
    description: >-
      This run beside the last earlier run of the same study. One row per variable, model, stratum, class, metric
      and parameter that either run has. Empty when no earlier run has this study's fingerprint.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: "{{ doc('clinical_eval_row_id') }}"
      - name: run_id
        description: "{{ doc('clinical_eval_run_id') }}"
      - name: variable
        description: "{{ doc('clinical_eval_variable') }}"
      - name: model
        description: "{{ doc('clinical_eval_model') }}"
      - name: stratifier
        description: "{{ doc('clinical_eval_stratifier') }}"
      - name: stratum
        description: "{{ doc('clinical_eval_stratum') }}"
      - name: class_label
        description: "{{ doc('clinical_eval_class_label') }}"
      - name: metric
        description: "{{ doc('clinical_eval_metric') }}"
      - name: parameter
        description: "{{ doc('clinical_eval_parameter') }}"
      - name: previous_run_id
        description: The earlier run.
      - name: previous_run_at
        description: When the earlier run started, in UTC.
      - name: estimate
        description: The estimate in this run. Null when it is undefined or the row was removed.
      - name: previous_estimate
        description: The estimate in the earlier run. Null when it was undefined or the row was added.
      - name: ci_lower
        description: The lower confidence limit in this run. Null when it is undefined or the row was removed.
      - name: previous_ci_lower
        description: The lower confidence limit in the earlier run. Null when it was undefined or the row was added.
      - name: ci_upper
        description: The upper confidence limit in this run. Null when it is undefined or the row was removed.
      - name: previous_ci_upper
        description: The upper confidence limit in the earlier run. Null when it was undefined or the row was added.
      - name: n
        description: The patients behind the estimate in this run. Null when the row was removed.
      - name: previous_n
        description: The patients behind the estimate in the earlier run. Null when the row was added.
      - name: test_set_size
        description: The patients in the whole test set in this run. Null when the row was removed.
      - name: previous_test_set_size
        description: The patients in the whole test set in the earlier run. Null when the row was added.
      - name: estimate_change
        description: estimate minus previous_estimate. Null when either is null.
      - name: movement
        description: up, down, unchanged, added, removed, became_undefined or became_defined.
      - name: outside_previous_limits
        description: >-
          Whether the estimate moved to outside the earlier run's limits; not a test, since the runs share patients.
          Null when it moved and the estimate or those limits are null.
