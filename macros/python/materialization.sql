{#
    Runs a Python model inside dbt's own process, for every warehouse but DuckDB, whose adapter does so already.
    The frame is loaded beside the table, which is replaced only once every row has arrived.
#}
{% materialization clinical_eval_python, default, supported_languages=['python'] %}
    {% do clinical_eval.require_python() %}
    {% do clinical_eval.restrict_grants('working') if model.name.startswith('int_') %}
    {% set existing = load_cached_relation(this) %}
    {% set table = this.incorporate(type='table') %}
    {% set loaded = make_intermediate_relation(table, '__dbt_rows') %}

    {% do drop_relation_if_exists(load_cached_relation(loaded)) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}

    {% set rows = adapter.config.clinical_eval_python.run(compiled_code, model.compiled_path, loaded.render()) %}
    {% do store_raw_result('main', message='OK ' ~ rows, code='OK', rows_affected=rows) %}
    {% do clinical_eval.replace_table(existing, table, 'select * from ' ~ loaded) %}
    {% do adapter.drop_relation(loaded) %}

    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(table, config.get('grants'), should_revoke(existing, full_refresh_mode=true)) %}
    {% do persist_docs(table, model) %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}

    {{ return({'relations': [table]}) }}
{% endmaterialization %}
