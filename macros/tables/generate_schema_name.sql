{#
    dbt uses this for the package's own nodes only. It goes by the node's name, because a host's +schema
    or naming macro could otherwise leave patient-level tables beside the results.
#}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- if node.name.startswith('clinical_eval_demo__') -%}
        {{ target.schema }}
    {%- elif node.name.startswith('clinical_eval__') and not node.name.startswith('clinical_eval__restricted_') -%}
        {{ target.schema }}_clinical_eval
    {%- else -%}
        {{ target.schema }}_clinical_eval_restricted
    {%- endif -%}
{%- endmacro %}
