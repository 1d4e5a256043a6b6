models:
  - name: clinical_eval__calibration_bins
    description: >-
      Observed against predicted risk. One row per variable, model with probabilities, stratum, binning and bin,
      empty bins too.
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
      - name: binning
        description: >-
          equal_width (0 to under 0.1, and so on, with 1 in the last) or equal_count (tenths of the patients, with
          tied scores kept together).
      - name: bin
        description: The bin, from 1 for the lowest scores to 10.
      - name: score_lower
        description: >-
          The lower edge of an equal-width bin, or the lowest score in an equal-count bin (null if empty).
      - name: score_upper
        description: >-
          The upper edge of an equal-width bin, or the highest score in an equal-count bin (null if empty).
      - name: n
        description: Patients in the bin, unweighted.
      - name: events
        description: Patients in the bin with a positive label, unweighted.
      - name: mean_score
        description: The mean score in the bin. Null when it is empty.
      - name: event_rate
        description: The share of the bin with a positive label. Null when it is empty.
      - name: ci_lower
        description: '{{ doc("clinical_eval_ci_lower") }}'
      - name: ci_upper
        description: '{{ doc("clinical_eval_ci_upper") }}'
      - name: method
        description: '{{ doc("clinical_eval_method") }}'
      - name: undefined_reason
        description: '{{ doc("clinical_eval_undefined_reason") }}'

  - name: clinical_eval__calibration_curves
    description: >-
      The smoothed calibration curve. One row per variable, model with probabilities, stratum and score on a grid
      within the range of the scores. The limits hold point by point.
    config: *python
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
      - name: score
        description: >-
          The predicted probability: each hundredth, or 11 even steps where the scores span fewer hundredths.
      - name: estimate
        description: The smoothed share of positives among patients with this score.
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

  - name: clinical_eval__net_benefit
    description: >-
      Decision curves. One row per binary variable, model, stratum and threshold from 0.01 to 0.99. Variables whose
      scores are ranks have none.
    config: *python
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
      - name: threshold
        description: The risk at which a patient is treated. A false positive costs threshold / (1 - threshold).
      - name: estimate
        description: >-
          Net benefit: true positives per patient, less false positives per patient times their cost. Null, with
          undefined_reason set, when nobody in the stratum has a score.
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
      - name: treat_all
        description: The net benefit of treating everyone.
      - name: treat_none
        description: The net benefit of treating no one, which is 0.
      - name: standardised_net_benefit
        description: Net benefit over the prevalence. Null when there are no positives.
      - name: interventions_avoided
        description: Net interventions avoided per patient, against treating everyone.
      - name: beats_defaults
        description: Whether the estimate is above both treat_all and treat_none. Null when the estimate is.
      - name: useful_from
        description: >-
          The first threshold of the longest unbroken run where beats_defaults holds. The same along a curve; null
          when it never holds.
      - name: useful_to
        description: The last threshold of that run.
      - name: tp
        description: Treated patients with a positive label, unweighted.
      - name: fp
        description: Treated patients with a negative label, unweighted.
      - name: basis
        description: >-
          score, or answer for a model with no scores, where yes is treated at every threshold and no answer counts
          as the wrong one.

  - name: int_clinical_eval__calibration_metrics
    description: >-
      One row per pair with probabilities, stratum and calibration metric, as a part of clinical_eval__metrics.
    config: {<<: *python, schema: clinical_eval_restricted}
