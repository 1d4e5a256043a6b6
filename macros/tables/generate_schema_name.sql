{#
    dbt uses this for the package's own nodes only. A host's naming macro may put every model in one
    schema outside production, which would leave patient-level tables beside the results.
#}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ target.schema }}{{ '_' ~ custom_schema_name | trim if custom_schema_name }}
{%- endmacro %}
