from dbt_clinical_eval.cli import main

raise SystemExit(main())
