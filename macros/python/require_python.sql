{# Stops the build when the study wants the Python models and dbt's environment cannot run them,
   and otherwise readies the runner. #}
{% macro require_python() %}
    {% if execute and clinical_eval.uses('python') %}
        {% set wanted = clinical_eval.package_version() %}
        {% set runner = adapter.config.clinical_eval_python | default(none) %}
        {% if runner is none or runner.version != wanted %}
            {% set extra = '[' ~ target.type ~ ']' if target.type in ['duckdb', 'postgres', 'spark'] else '' %}
            {% do exceptions.raise_compiler_error(
                'clinical_eval ' ~ wanted ~ ' needs the Python distribution dbt-clinical-eval ' ~ wanted
                ~ ' beside dbt, but ' ~ ('it is not installed' if runner is none else 'found ' ~ runner.version)
                ~ ': run pip install "./' ~ adapter.config.packages_install_path ~ '/clinical_eval' ~ extra
                ~ '", or set python: false in clinical_eval_study to build only the SQL tables.'
            ) %}
        {% endif %}
        {% do runner.prepare() %}
    {% endif %}
{% endmacro %}
