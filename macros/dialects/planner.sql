{#
    PostgreSQL knows nothing of a table it has just made, and guesses few rows for a join on several keys. It then
    picks a nested loop, or merges on one key alone, and the time grows with the square of the patients. Compiling
    long expressions with its JIT takes more than running them. The settings end with the model's transaction.
#}
{% macro configure_planner(materialized) -%}
    {%- if target.type == 'postgres' -%}
        {%- do config(pre_hook='set local enable_nestloop = off; set local enable_mergejoin = off; set local jit = off') -%}
        {%- do config(post_hook='analyze {{ this }}') if materialized == 'table' -%}
    {%- endif -%}
{%- endmacro %}
