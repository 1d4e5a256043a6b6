version: 2

models:
  - name: clinical_eval__acceptance
    description: >-
      One row per acceptance criterion and figure that it matches, with its verdict. A criterion that matches
      nothing has one failed row.
    data_tests:
      - clinical_eval.unique_row_id
      - clinical_eval.no_verdict:
          name: clinical_eval_no_criterion_fails
          arguments: {verdict: fail}
          config: {severity: error, tags: [clinical_eval_gates]}
      - clinical_eval.no_verdict:
          name: clinical_eval_no_criterion_is_inconclusive
          arguments: {verdict: inconclusive}
          config: {severity: warn, tags: [clinical_eval_gates]}
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: criterion
        description: The criterion's place in the study's acceptance list, from 1.
      - name: name
        description: The criterion's name. Null when it has none.
      - name: source_table
        description: The result table that holds the figure.
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: model
        description: '{{ doc("clinical_eval_model") }}'
      - name: stratifier
        description: '{{ doc("clinical_eval_stratifier") }}'
      - name: stratum
        description: The stratum, or overall. Null on a fairness metric, which spans the strata.
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: metric
        description: '{{ doc("clinical_eval_metric") }}'
      - name: parameter
        description: '{{ doc("clinical_eval_parameter") }}'
      - name: at_least
        description: The lower bound. Null when there is none.
      - name: at_most
        description: The upper bound. Null when there is none.
      - name: judge
        description: interval or estimate, whichever must meet the bounds.
      - name: estimate
        description: The figure that was judged. Null when it is undefined or nothing matched.
      - name: ci_lower
        description: '{{ doc("clinical_eval_ci_lower") }}'
      - name: ci_upper
        description: '{{ doc("clinical_eval_ci_upper") }}'
      - name: n
        description: '{{ doc("clinical_eval_n") }}'
      - name: verdict
        description: pass, fail or inconclusive.
      - name: reason
        description: Why the verdict is what it is.
      - name: charts_to_settle
        description: >-
          Roughly how many more charts, drawn as before, would bring the interval to one side of the bound if the
          estimate stayed put. Null unless the interval spans the bound, and when the estimate sits on it.

  - name: clinical_eval__corrected_estimates
    description: >-
      One row per variable, model, stratum, class and estimator: the prevalence of the class among all the
      patients whom the model predicted.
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
      - name: estimator
        description: naive (the model's word), labels_only, ppi (prediction-powered) or rogan_gladen.
      - name: estimate
        description: '{{ doc("clinical_eval_estimate") }}'
      - name: ci_lower
        description: '{{ doc("clinical_eval_ci_lower") }}'
      - name: ci_upper
        description: '{{ doc("clinical_eval_ci_upper") }}'
      - name: std_error
        description: '{{ doc("clinical_eval_std_error") }}'
      - name: n
        description: The answered patients for naive; the abstracted ones for the other estimators. Unweighted.
      - name: method
        description: '{{ doc("clinical_eval_method") }}'
      - name: undefined_reason
        description: '{{ doc("clinical_eval_undefined_reason") }}'
      - name: population
        description: The predicted patients in the stratum, whom the estimate describes.
      - name: unanswered
        description: The patients in the population with no valid answer. Only naive leaves them out.
      - name: unknown_labels
        description: The patients in the population whose label is unknown. They count as not abstracted.
      - name: extra_charts
        description: >-
          How many more charts labels_only would need for an interval this narrow; negative when it is already
          narrower. Null for naive and labels_only.

  - name: clinical_eval__restricted_review_queue
    description: >-
      One row per variable and patient whose label is worth a second look: the strongest disagreements, and a
      seeded sample of agreements.
    data_tests:
      - clinical_eval.unique_grain:
          arguments: {columns: [variable, patient_id]}
    columns:
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: patient_id
        description: The patient whose chart is to be re-read.
      - name: reason
        description: >-
          disagreement when a model contradicts the label; agreement when every model that answered gives it.
      - name: priority
        description: The chart's place among its variable's disagreements or agreements, from 1.
      - name: reference_value
        description: The label.
      - name: predicted_value
        description: The answer that most models give against the label; the label itself on an agreement.
      - name: model
        description: >-
          A model that gave predicted_value; of several, the one whose probability lies furthest from the label.
      - name: score
        description: That model's score. Null when it gives none.
      - name: models_against
        description: The models that gave predicted_value against the label; 0 on an agreement.
      - name: models_answered
        description: The models that answered for this patient.

  - name: int_clinical_eval__population_counts
    description: >-
      One row per pair, stratum and class: the size of the predicted population, and the two-by-two table of its
      abstracted part.

  - name: int_clinical_eval__population_shares
    description: >-
      One row per pair, stratum and class with labels: the proportions, with limits, that corrected estimates are
      built from.
