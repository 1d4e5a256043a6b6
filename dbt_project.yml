name: clinical_eval
version: 0.1.0
config-version: 2
require-dbt-version: [">=1.11.0", "<2.0.0"]
profile: clinical_eval

model-paths: [models, python_models, demo]
macro-paths: [macros]
# A host runs any .sql under test-paths, so the pytest suite stays out of it.
test-paths: [data_tests]
clean-targets: [target, dbt_packages, logs]

flags:
  send_anonymous_usage_stats: false
