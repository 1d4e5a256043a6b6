models:
  - name: clinical_eval__confusion_counts
    description: >-
      One row per variable, model, stratum and class, for binary, categorical and ordinal variables. Counts
      are of patients in the test set.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: model
        description: '{{ doc("clinical_eval_model") }}'
      - name: stratifier
        description: '{{ doc("clinical_eval_stratifier") }}'
      - name: stratum
        description: '{{ doc("clinical_eval_stratum") }}'
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: tp
        description: Reference and prediction are both this class.
      - name: fp
        description: Predicted as this class; the reference is another.
      - name: fn
        description: The reference is this class; predicted as another.
      - name: tn
        description: Neither is this class.
      - name: unanswered_positive
        description: The reference is this class; the model gave no valid answer.
      - name: unanswered_negative
        description: The reference is another class; the model gave no valid answer.
      - name: weighted_tp
        description: The sum of the weights of tp; the count itself when there are no weights.
      - name: weighted_fp
        description: The sum of the weights of fp; the count itself when there are no weights.
      - name: weighted_fn
        description: The sum of the weights of fn; the count itself when there are no weights.
      - name: weighted_tn
        description: The sum of the weights of tn; the count itself when there are no weights.
      - name: weighted_unanswered_positive
        description: The sum of the weights of unanswered_positive; the count itself when there are no weights.
      - name: weighted_unanswered_negative
        description: The sum of the weights of unanswered_negative; the count itself when there are no weights.
      - name: n
        description: >-
          The patients in the stratum: the sum of the six counts.

  - name: clinical_eval__confusion_matrix
    description: One row per variable, model, stratum, reference value and predicted value, empty cells too.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: model
        description: '{{ doc("clinical_eval_model") }}'
      - name: stratifier
        description: '{{ doc("clinical_eval_stratifier") }}'
      - name: stratum
        description: '{{ doc("clinical_eval_stratum") }}'
      - name: reference_value
        description: The abstracted class.
      - name: predicted_value
        description: The predicted class, or (missing) when the model left patients unanswered.
      - name: n
        description: The number of patients.
      - name: weighted_n
        description: The sum of their weights.
      - name: reference_order
        description: Sorts the reference values.
      - name: predicted_order
        description: Sorts the predicted values.

  - name: clinical_eval__metrics
    description: One row per variable, model, stratum, class, metric and parameter.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: model
        description: '{{ doc("clinical_eval_model") }}'
      - name: stratifier
        description: '{{ doc("clinical_eval_stratifier") }}'
      - name: stratum
        description: '{{ doc("clinical_eval_stratum") }}'
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: metric
        description: '{{ doc("clinical_eval_metric") }}'
      - name: parameter
        description: '{{ doc("clinical_eval_parameter") }}'
      - name: estimate
        description: '{{ doc("clinical_eval_estimate") }}'
      - name: ci_lower
        description: '{{ doc("clinical_eval_ci_lower") }}'
      - name: ci_upper
        description: '{{ doc("clinical_eval_ci_upper") }}'
      - name: std_error
        description: '{{ doc("clinical_eval_std_error") }}'
      - name: n
        description: '{{ doc("clinical_eval_n") }}'
      - name: method
        description: '{{ doc("clinical_eval_method") }}'
      - name: undefined_reason
        description: '{{ doc("clinical_eval_undefined_reason") }}'
      - name: numerator
        description: For a ratio of counts, its weighted numerator. Otherwise null.
      - name: denominator
        description: For a ratio of counts, its weighted denominator. Otherwise null.
      - name: unanswered
        description: >-
          Patients of the stratum that the metric leaves out for want of an answer or score. 0 where they
          count as misses.
      - name: note
        description: A hint about this estimate, such as labels that may be swapped. Usually null.
      - name: stratum_order
        description: Sorts the strata, with overall first and (missing) last in its stratifier.

  - name: int_clinical_eval__confusion_cells
    description: Counts by pair, stratum, reference and predicted class, in and outside the test set.

  - name: int_clinical_eval__test_strata
    description: One row per pair and stratum that has patients in the test set, and always overall.

  - name: int_clinical_eval__distances
    description: One row per pair and window or tolerance, and one with none.

  - name: int_clinical_eval__matrix_cells
    description: Every cell of every confusion matrix, empty ones too.

  - name: int_clinical_eval__class_counts
    description: One row per pair, stratum and class, with its six counts, weights and squared weights.

  - name: int_clinical_eval__proportion_metrics
    description: The metrics that are ratios of counts.

  - name: int_clinical_eval__agreement_cells
    description: The influence of each matrix cell on kappa, MCC, balanced accuracy and macro F1.

  - name: int_clinical_eval__agreement_metrics
    description: Kappa, MCC, balanced accuracy and macro F1, with limits.

  - name: int_clinical_eval__error_metrics
    description: The size and direction of the errors of dates and numbers.
