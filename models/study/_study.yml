models:
  - name: int_clinical_eval__variables
    description: One row per variable of the study, with its settings. The study is checked as this model is parsed.

  - name: clinical_eval__metric_definitions
    description: One row per metric that any result table reports.
    data_tests: [clinical_eval.unique_row_id]
    columns:
      - name: row_id
        description: '{{ doc("clinical_eval_row_id") }}'
      - name: run_id
        description: '{{ doc("clinical_eval_run_id") }}'
      - name: metric
        description: '{{ doc("clinical_eval_metric") }}'
      - name: family
        description: The kind of question that the metric answers.
      - name: meaning
        description: What the metric measures.
      - name: direction
        description: >-
          What is better: higher, lower, near 0, near 1, or neither.
      - name: value_range
        description: The values that the metric can take.
      - name: interval_method
        description: How its limits are made.
      - name: cautions
        description: What to keep in mind when reading it. Null when there is nothing particular.
