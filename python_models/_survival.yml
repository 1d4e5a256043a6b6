version: 2

models:
  - name: clinical_eval__survival_curves
    description: >-
      Kaplan-Meier curves. One row per variable, model, class, clock, cohort and day, for day 0 and each day on
      which a follow-up ends. A cohort with no patients has no rows. Empty when the study has no survival.
    config: &python
      enabled: >-
        {{ (var('clinical_eval_study').get('python') != false
        if var('clinical_eval_study', none) is mapping else project_name == 'clinical_eval') | as_bool }}
      materialized: "{{ 'table' if target.type == 'duckdb' else 'clinical_eval_python' }}"
      schema: clinical_eval
      tags: [clinical_eval_python]
      persist_docs: {relation: true, columns: true}
      pre_hook: "{{ clinical_eval.stop_on_problems() }}"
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
      - name: class_label
        description: "{{ doc('clinical_eval_class_label') }}"
      - name: clock
        description: "{{ doc('clinical_eval_clock') }}"
      - name: cohort
        description: "{{ doc('clinical_eval_cohort') }}"
      - name: time_days
        description: Days since the index date.
      - name: survival
        description: The chance of surviving past this day. It holds until the next row.
      - name: ci_lower
        description: The lower log-log limit. Null where survival is 0 or 1.
      - name: ci_upper
        description: The upper log-log limit. Null where survival is 0 or 1.
      - name: std_error
        description: Greenwood's standard error, or the robust one with weights. Null where survival is 0.
      - name: at_risk
        description: The patients who entered before this day and were followed at least to it, unweighted.
      - name: events
        description: The events on this day, unweighted.
      - name: censored
        description: The follow-ups that end on this day without an event, unweighted.

  - name: clinical_eval__survival_summary
    description: >-
      One row per variable, model, class, clock, cohort, metric and horizon. Empty when the study has no
      survival.
    config: *python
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
      - name: class_label
        description: "{{ doc('clinical_eval_class_label') }}"
      - name: clock
        description: "{{ doc('clinical_eval_clock') }}"
      - name: cohort
        description: "{{ doc('clinical_eval_cohort') }}"
      - name: metric
        description: >-
          patients, events or at_risk (unweighted counts, with no limits); median or rmst (days); or survival.
      - name: parameter
        description: The horizon in days, for at_risk, survival and RMST. Null otherwise.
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

  - name: clinical_eval__survival_comparisons
    description: >-
      One row per variable, model, class, contrast of two cohorts, metric and horizon, on the shared clock.
      Empty when the study has no survival.
    config: *python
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
      - name: class_label
        description: "{{ doc('clinical_eval_class_label') }}"
      - name: clock
        description: "{{ doc('clinical_eval_clock') }}"
      - name: cohort
        description: "{{ doc('clinical_eval_cohort') }}"
      - name: comparator
        description: "{{ doc('clinical_eval_comparator') }}"
      - name: metric
        description: >-
          hazard_ratio (cohort over comparator), logrank (the chi-square, with no limits), or median_difference
          or rmst_difference (cohort minus comparator, in days).
      - name: parameter
        description: The horizon in days, for at_risk, survival and RMST. Null otherwise.
      - name: estimate
        description: "{{ doc('clinical_eval_estimate') }}"
      - name: ci_lower
        description: "{{ doc('clinical_eval_ci_lower') }}"
      - name: ci_upper
        description: "{{ doc('clinical_eval_ci_upper') }}"
      - name: std_error
        description: >-
          The standard error; for hazard_ratio, that of its logarithm. Null for logrank and median_difference.
      - name: n
        description: "{{ doc('clinical_eval_n') }}"
      - name: method
        description: "{{ doc('clinical_eval_method') }}"
      - name: undefined_reason
        description: "{{ doc('clinical_eval_undefined_reason') }}"
      - name: p_value
        description: >-
          The two-sided p-value for no difference. Null for median_difference, or when it is undefined.
      - name: cohort_n
        description: The cohort's patients with usable follow-up.
      - name: comparator_n
        description: The comparator's patients with usable follow-up.

  - name: clinical_eval__replication
    description: >-
      The same analysis under the model's answers and under the reference. One row per variable, model, class,
      metric and horizon. Empty when the study has no survival.
    config: *python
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
      - name: class_label
        description: "{{ doc('clinical_eval_class_label') }}"
      - name: clock
        description: "{{ doc('clinical_eval_clock') }}"
      - name: metric
        description: >-
          patients, events, at_risk, median, survival or rmst of the positive cohort; or hazard_ratio or
          log_hazard_ratio of positive against negative.
      - name: parameter
        description: The horizon in days, for at_risk, survival and RMST. Null otherwise.
      - name: ml_estimate
        description: >-
          The estimate for the test-set patients that the model selects. For a hazard ratio, positive against
          negative by the model's answers.
      - name: ml_ci_lower
        description: The lower limit of ml_estimate. Null when it is undefined.
      - name: ml_ci_upper
        description: The upper limit of ml_estimate. Null when it is undefined.
      - name: ml_n
        description: The number of patients behind ml_estimate, unweighted.
      - name: ml_undefined_reason
        description: Why ml_estimate or its limits are null. Null otherwise.
      - name: reference_estimate
        description: >-
          The estimate for the test-set patients that the reference selects. For a hazard ratio, positive
          against negative by the labels.
      - name: reference_ci_lower
        description: The lower limit of reference_estimate. Null when it is undefined.
      - name: reference_ci_upper
        description: The upper limit of reference_estimate. Null when it is undefined.
      - name: reference_n
        description: The number of patients behind reference_estimate, unweighted.
      - name: reference_undefined_reason
        description: Why reference_estimate or its limits are null. Null otherwise.
      - name: population_estimate
        description: >-
          The estimate for everyone that the model selects, abstracted or not. Null for a hazard ratio.
      - name: population_ci_lower
        description: The lower limit of population_estimate. Null when it is undefined.
      - name: population_ci_upper
        description: The upper limit of population_estimate. Null when it is undefined.
      - name: population_n
        description: The number of patients behind population_estimate, unweighted.
      - name: population_undefined_reason
        description: Why population_estimate or its limits are null. Null otherwise.
      - name: estimate
        description: >-
          ml_estimate minus reference_estimate. Null, with undefined_reason set, when either is null.
      - name: ci_lower
        description: >-
          The lower limit of the difference, allowing for the patients that the two cohorts share. Null for
          counts.
      - name: ci_upper
        description: The upper limit of the difference. Null for counts.
      - name: std_error
        description: The paired standard error of the difference. Null for counts and for hazard_ratio.
      - name: n
        description: The test-set patients behind either estimate, unweighted.
      - name: method
        description: "{{ doc('clinical_eval_method') }}"
      - name: undefined_reason
        description: "{{ doc('clinical_eval_undefined_reason') }}"
