models:
  - name: clinical_eval__restricted_error_cohorts
    description: One row per patient in the test set, variable, model and class that has error groups.
    data_tests:
      - clinical_eval.unique_per_patient:
          name: clinical_eval_restricted_error_cohorts_grain
          arguments: {number: class_number}
    columns:
      - name: patient_id
        description: The patient, as text.
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: model
        description: '{{ doc("clinical_eval_model") }}'
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: class_number
        description: Numbers the combinations of variable, model and class_label within a run.
      - name: reference_value
        description: The abstracted class.
      - name: predicted_value
        description: The predicted class, or (missing).
      - name: error_group
        description: TP, FP, FN, TN or unanswered.
      - name: weight
        description: The sampling weight; 1 when there are none.

  - name: int_clinical_eval__checked_rows
    description: One row per patient in the test set and pair, copied after the input checks.
