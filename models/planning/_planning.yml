version: 2

models:
  - name: clinical_eval__test_set
    description: >-
      One row per variable, model, class and metric (sensitivity and ppv): the margin that the test set reaches,
      and the charts that the target margin needs.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: variable
        description: '{{ doc("clinical_eval_variable") }}'
      - name: model
        description: The model. Null when no model has predicted the variable yet.
      - name: class_label
        description: '{{ doc("clinical_eval_class_label") }}'
      - name: metric
        description: '{{ doc("clinical_eval_metric") }}'
      - name: basis
        description: observed when the plan rests on the labels; assumed when they cannot give the metric yet.
      - name: estimate
        description: >-
          The value of the metric that the plan rests on: the observed one, else the study's assumed one, else 0.5.
      - name: charts
        description: The patients in the model's test set now.
      - name: n
        description: The charts in the metric's denominator now.
      - name: margin
        description: Half the width of the metric's confidence interval. Null when the basis is assumed.
      - name: target_margin
        description: The margin wanted.
      - name: charts_needed
        description: >-
          The size of the whole test set, drawn as before, that reaches the target margin. Null when nothing says
          how common the class is.
      - name: charts_to_abstract
        description: charts_needed less charts, and never below 0. Null when charts_needed is.
      - name: undefined_reason
        description: Why margin or charts_needed is null. Null otherwise.

  - name: clinical_eval__restricted_chart_sample
    description: >-
      One row per patient drawn for abstraction by the study's chart_sample. Empty without that key.
    data_tests:
      - clinical_eval.unique_grain:
          arguments: {columns: [patient_id]}
    columns:
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: patient_id
        description: The patient whose chart is to be abstracted.
      - name: sampling_stratum
        description: >-
          The predicted class that the chart was drawn from, (missing) for the unanswered, or overall in a simple
          draw.
      - name: draw_order
        description: The chart's place in its stratum's random order, from 1.
      - name: stratum_patients
        description: The patients in the stratum who could have been drawn.
      - name: stratum_charts
        description: The charts drawn from the stratum.
      - name: weight
        description: stratum_patients over stratum_charts. Bring it back in the weight column of the labels.
