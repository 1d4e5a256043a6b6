models:
  - name: clinical_eval__run
    description: >-
      One row: the build that the result tables came from.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: run_at
        description: When the build started, in UTC.
      - name: study_name
        description: The study's name.
      - name: study_fingerprint
        description: A hash of the resolved study. It changes when any setting does.
      - name: study
        description: The study as JSON, with its defaults filled in.
      - name: seed
        description: The seed of every draw.
      - name: confidence_level
        description: The level of every interval.
      - name: z
        description: The normal quantile for that level.
      - name: package_version
        description: The version of clinical_eval.
      - name: dbt_version
        description: The version of dbt.
      - name: adapter
        description: The kind of warehouse.

  - name: clinical_eval__input_audit
    description: One row per input, variable, model and outcome. An input's outcomes add up to the rows read from it.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: input
        description: predictions, labels, patients or development_patients.
      - name: variable
        description: The variable. Null for an input of patients, and for rows of a variable outside the study.
      - name: model
        description: The model. Null except for predictions.
      - name: outcome
        description: >-
          What became of the rows. Predictions: used, not_in_test_set, label_unknown, blank, invalid,
          duplicate, superseded, variable_not_in_study. Labels: used, unknown, zero_weight,
          development_patient, duplicate, variable_not_in_study. Patients: used, duplicate, blank_patient_id,
          or why they leave the survival analyses.
      - name: row_count
        description: The number of rows.

  - name: clinical_eval__input_notes
    description: >-
      One row per variable, model, note and predicted value: facts about the inputs that bear on the results.
      A note with nothing to count has no row.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: model
        description: The model. Null on a note about the labels alone.
      - name: note
        description: unknown_label, no_prediction_row, not_in_patients, month_only_prediction or month_only_label.
      - name: predicted_value
        description: For unknown_label, what the model said of those patients. Otherwise null.
      - name: n
        description: The number of patients that the note is about.
      - name: out_of
        description: The number of patients that it could have been about.
      - name: proportion
        description: n / out_of.

  - name: clinical_eval__restricted_rejected_rows
    description: >-
      One row per patient, variable, model, value and reason for which input rows were left out, counted as a
      miss, or stopped the build. It is rebuilt before the checks, so it describes the latest attempt.
    data_tests:
      - clinical_eval.unique_grain:
          name: clinical_eval_restricted_rejected_rows_grain
          arguments:
            columns: [input, patient_id, variable, model, value, reason]
    columns:
      - name: input
        description: predictions, labels or patients.
      - name: patient_id
        description: >-
          The patient. Null when the row has no id, or stands for all rows of a variable outside the study.
      - name: variable
        description: The variable, or for patients the column at fault. Null when the reason concerns no one column.
      - name: model
        description: The model. Null except for predictions.
      - name: value
        description: The value as written. Null when the reason concerns no one value.
      - name: reason
        description: Why the row is listed.
      - name: row_count
        description: How many times it was found.
      - name: stops_build
        description: 1 when the reason stops the build, else 0.

  - name: int_clinical_eval__pair_totals
    description: Counts of patient rows by pair, label status and answer.

  - name: int_clinical_eval__study_problems
    description: One row per limit passed, or name in the study that the inputs lack.

  - name: int_clinical_eval__sample_problems
    description: One row per sign that the test set, its gaps or its weights cannot be right.

  - name: int_clinical_eval__problems
    description: One row per reason to stop the build. Every result table checks that it is empty.
