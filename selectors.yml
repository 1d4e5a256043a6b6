# dbt reads selectors from the root project only: copy these into your own selectors.yml.
selectors:
  - name: clinical_eval_sql
    description: The input checks and every SQL table, without the gates.
    definition:
      union:
        - tag:clinical_eval_sql
        - exclude:
            - clinical_eval__acceptance

  - name: clinical_eval_python
    description: The Python models and the tables that take rows from them, without the gates.
    definition:
      union:
        - intersection:
            - tag:clinical_eval_python+
            - package:clinical_eval
        - exclude:
            - clinical_eval__acceptance

  - name: clinical_eval_gates
    description: The acceptance table and the two tests that turn its verdicts into an exit code.
    definition: clinical_eval__acceptance
