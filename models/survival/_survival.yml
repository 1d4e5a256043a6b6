version: 2

models:
  - name: int_clinical_eval__survival_cells
    description: >-
      Patients counted by pair, clock, both classes, event and follow-up under each source's index date; the two
      are the same on the shared clock. The times are null, and the cause is set, for patients left out. Outside
      the test set, entries and exits are counted in separate rows.

  - name: clinical_eval__survival_audit
    description: >-
      One row per variable, model, class, clock, cohort and outcome that occurs. A cohort's rows add up to its
      patients. Empty when the study has no survival.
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
      - name: outcome
        description: >-
          analysed, or why the patients are left out: missing_follow_up, negative_follow_up, missing_entry,
          entry_not_before_exit, no_start_date, no_index_date or index_after_follow_up.
      - name: n
        description: The number of patients, unweighted.
