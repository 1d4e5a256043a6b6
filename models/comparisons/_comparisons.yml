models:
  - name: clinical_eval__stratum_gaps
    description: >-
      One row per variable, model, stratum, class, metric and parameter: the stratum's estimate minus the
      reference stratum's.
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
      - name: reference_stratum
        description: The stratum that the study names, or else the largest.
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: metric
        description: '{{ doc("clinical_eval_metric") }}'
      - name: parameter
        description: '{{ doc("clinical_eval_parameter") }}'
      - name: stratum_estimate
        description: The metric in the stratum. Null when it is undefined.
      - name: reference_estimate
        description: The metric in the reference stratum. Null when it is undefined.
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
      - name: stratum_n
        description: The patients behind the stratum's estimate.
      - name: reference_n
        description: The patients behind the reference stratum's estimate.
      - name: p_value
        description: '{{ doc("clinical_eval_p_value") }}'
      - name: p_adjusted
        description: >-
          Holm's adjustment of p_value, over the strata of this stratifier and metric. Null when p_value is.
      - name: comparisons
        description: The number of p-values adjusted together.
      - name: stratum_order
        description: Sorts the strata, with overall first and (missing) last in its stratifier.

  - name: clinical_eval__fairness
    description: >-
      One row per variable, model, stratifier, class and fairness metric: how far apart the highest and lowest
      strata are.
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
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: metric
        description: '{{ doc("clinical_eval_metric") }}'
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
      - name: highest_stratum
        description: The stratum with the highest rate. Null when the estimate is.
      - name: lowest_stratum
        description: The stratum with the lowest rate. Null when the estimate is.
      - name: strata_compared
        description: The number of strata in which the rate is defined. Null when fewer than two.

  - name: clinical_eval__model_comparisons
    description: >-
      One row per variable, model, stratum, class, metric and parameter: the model's estimate minus the
      baseline model's, on the patients in both test sets.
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
      - name: baseline_model
        description: The model that it is compared with.
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: metric
        description: '{{ doc("clinical_eval_metric") }}'
      - name: parameter
        description: '{{ doc("clinical_eval_parameter") }}'
      - name: model_estimate
        description: The model's metric on the shared patients. Null when it is undefined.
      - name: baseline_estimate
        description: The baseline's metric on the shared patients. Null when it is undefined.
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
      - name: p_value
        description: '{{ doc("clinical_eval_p_value") }}'
      - name: stratum_order
        description: Sorts the strata, with overall first and (missing) last in its stratifier.

  - name: int_clinical_eval__paired_rows
    description: One row per pair and patient in both its test set and its baseline's, without the id.

  - name: int_clinical_eval__paired_cells
    description: Joint counts of the reference, the model's answer and the baseline's.

  - name: int_clinical_eval__proportion_comparisons
    description: Each proportion under the model and the baseline, with their correlation.

  - name: int_clinical_eval__class_comparisons
    description: Paired differences of proportions and agreement metrics.

  - name: int_clinical_eval__error_comparisons
    description: Paired differences of the errors of dates and numbers.
