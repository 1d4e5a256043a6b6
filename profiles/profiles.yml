clinical_eval:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: clinical_eval.duckdb
      schema: demo
      threads: 4

    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', 'localhost') }}"
      port: "{{ env_var('PGPORT', '5432') | as_number }}"
      dbname: "{{ env_var('PGDATABASE') }}"
      user: "{{ env_var('PGUSER') }}"
      password: "{{ env_var('DBT_ENV_SECRET_PGPASSWORD') }}"
      schema: demo
      threads: 4

    spark:
      type: spark
      method: session
      host: localhost  # required by dbt-spark, unused by the session method
      schema: demo
      threads: 2
      server_side_parameters:
        spark.master: "{{ env_var('SPARK_MASTER', 'local[*]') }}"
        spark.driver.memory: 4g
        spark.sql.sources.default: parquet
        spark.sql.shuffle.partitions: "8"
        spark.ui.enabled: "false"
