models:
  - name: clinical_eval__threshold_curves
    description: >-
      The ROC and precision-recall curves. One row per variable, model, stratum and distinct score. Past 20,000
      distinct scores per variable and model, one row per hundredth of the score and of either class. Counts are
      always exact.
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
        description: The lowest score that is called positive.
      - name: positives
        description: Patients with a positive label from this threshold up to the next, unweighted.
      - name: negatives
        description: Patients with a negative label from this threshold up to the next, unweighted.
      - name: selected
        description: Patients at or above the threshold, tp + fp. It orders the points of a curve.
      - name: tp
        description: Patients with a positive label who are at or above the threshold, unweighted.
      - name: fp
        description: Patients with a negative label who are at or above the threshold, unweighted.
      - name: fn
        description: Patients with a positive label who are below the threshold, unweighted.
      - name: tn
        description: Patients with a negative label who are below the threshold, unweighted.
      - name: n
        description: '{{ doc("clinical_eval_n") }}'
      - name: sensitivity
        description: The share of positives at or above the threshold (recall). Null when there are no positives.
      - name: specificity
        description: The share of negatives below the threshold. Null when there are no negatives.
      - name: fpr
        description: One minus specificity. Null when there are no negatives.
      - name: ppv
        description: The share of positives among those at or above the threshold (precision).
      - name: f1
        description: The harmonic mean of sensitivity and PPV.
      - name: undefined_reason
        description: Why sensitivity or specificity is null. Null otherwise.

  - name: clinical_eval__suggested_thresholds
    description: >-
      Thresholds picked on the test set. One row per variable, model with scores, stratum and criterion. The
      threshold and its metrics are null, with undefined_reason set, unless the stratum has scores for both
      classes.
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
      - name: criterion
        description: youden (the largest sensitivity + specificity), best_f1, or best_ppv_at_sensitivity.
      - name: required_sensitivity
        description: The sensitivity that best_ppv_at_sensitivity must reach. Null for the other criteria.
      - name: threshold
        description: The lowest score that is called positive.
      - name: sensitivity
        description: Sensitivity at the threshold.
      - name: specificity
        description: Specificity at the threshold.
      - name: ppv
        description: PPV at the threshold.
      - name: f1
        description: F1 at the threshold.
      - name: tp
        description: Patients with a positive label who are at or above the threshold, unweighted.
      - name: fp
        description: Patients with a negative label who are at or above the threshold, unweighted.
      - name: n
        description: '{{ doc("clinical_eval_n") }}'
      - name: is_optimistic
        description: >-
          Always true. The threshold was picked on the patients that measure it, so expect less on new ones.
      - name: undefined_reason
        description: Why the threshold is null. Null otherwise.

  - name: int_clinical_eval__score_groups
    description: One row per binary variable, model and stratum of the test set.

  - name: int_clinical_eval__score_grid
    description: >-
      One row per pair, stratum and occupied cell of a fixed grid of scores, for test sets of over 20,000. `pieces`
      is how many equal pieces the cell needs, or null for one per distinct score.

  - name: int_clinical_eval__score_pieces
    description: One row per pair, stratum and occupied piece of a grid cell that was too coarse.

  - name: int_clinical_eval__score_splits
    description: >-
      The rows of int_clinical_eval__score_grid with their final number of pieces. A cell is recounted by distinct
      score where its pieces came out uneven, or where the pair has few distinct scores.

  - name: int_clinical_eval__score_cells
    description: >-
      One row per pair, stratum and cell, with the counts at or above it. A cell is one distinct score, or past
      20,000 of them a narrow range of scores.

  - name: int_clinical_eval__score_metrics
    description: One row per pair with scores, stratum and metric, as a part of clinical_eval__metrics.

  - name: int_clinical_eval__score_comparisons
    description: >-
      One row per pair with a baseline, stratum and score metric, on the patients that both models scored, as a
      part of clinical_eval__model_comparisons.

  - name: int_clinical_eval__score_bands
    description: >-
      The probabilities that Python reads: one row per pair, stratum and band, a band lying within one hundredth of
      the score, one quarter of a logit and one tenth of the patients. A model with no scores has a band for yes
      and one for no.

  - name: int_clinical_eval__score_logits
    description: >-
      What the logistic fits read: one row per pair with probabilities, stratum, cell and outcome.
