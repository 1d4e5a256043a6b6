version: 2

models:
  - name: int_clinical_eval__error_classes
    description: One row per pair and class that has error groups.

  - name: int_clinical_eval__baseline_cells
    description: >-
      Test-set patients counted by pair, both classes, characteristic and value. Missing values have no row.

  - name: clinical_eval__baseline_characteristics
    description: >-
      One row per variable, model, class, test-set cohort and characteristic, and one more for each level of a
      categorical characteristic. Estimates are weighted and counts are not. Empty when the study has no
      baseline.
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
      - name: cohort
        description: "{{ doc('clinical_eval_cohort') }}"
      - name: characteristic
        description: "{{ doc('clinical_eval_characteristic') }}"
      - name: characteristic_type
        description: "{{ doc('clinical_eval_characteristic_type') }}"
      - name: level
        description: "{{ doc('clinical_eval_level') }}"
      - name: n
        description: The patients with this level or, where level is null, with any value.
      - name: missing
        description: >-
          The cohort's patients with no value for the characteristic. They are left out of the estimates.
      - name: proportion
        description: The share with this level, among patients with a value. Null where level is null.
      - name: mean
        description: The mean. Null for a categorical characteristic.
      - name: sd
        description: >-
          The sample standard deviation. Null for a categorical characteristic, or below two patients.
      - name: median
        description: >-
          The median; the midpoint of the two middle values on an even split. Null for a categorical
          characteristic.
      - name: undefined_reason
        description: "{{ doc('clinical_eval_undefined_reason') }}"

  - name: clinical_eval__baseline_differences
    description: >-
      One row per variable, model, class, contrast of two cohorts and characteristic, and one more for each
      level of a categorical characteristic. Empty when the study has no baseline.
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
      - name: cohort
        description: "{{ doc('clinical_eval_cohort') }}"
      - name: comparator
        description: "{{ doc('clinical_eval_comparator') }}"
      - name: characteristic
        description: "{{ doc('clinical_eval_characteristic') }}"
      - name: characteristic_type
        description: "{{ doc('clinical_eval_characteristic_type') }}"
      - name: level
        description: "{{ doc('clinical_eval_level') }}"
      - name: smd
        description: >-
          The standardised mean difference, cohort minus comparator. Unsigned (Yang and Dalton) for a whole
          categorical characteristic. Null, with undefined_reason set, when the data cannot give it.
      - name: is_fully_separated
        description: 1 when smd is null because it is infinite, as for cohorts that share no level; else 0.
      - name: cohort_n
        description: The cohort's patients with a value for the characteristic.
      - name: comparator_n
        description: The comparator's patients with a value for the characteristic.
      - name: undefined_reason
        description: "{{ doc('clinical_eval_undefined_reason') }}"
