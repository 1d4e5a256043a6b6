{#
    PostgreSQL knows nothing of a table it has just made, and guesses one row for a join on several keys. It then
    picks nested loops, whose time grows with the square of the patients. Compiling long expressions with its JIT
    takes more than running them. The settings end with the model's transaction.
#}
{% macro configure_planner(materialized) -%}
    {%- if target.type == 'postgres' -%}
        {%- do config(pre_hook='set local enable_nestloop = off; set local jit = off') -%}
        {%- do config(post_hook='analyze {{ this }}') if materialized == 'table' -%}
    {%- endif -%}
{%- endmacro %}
