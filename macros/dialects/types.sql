{# Casts. dbt's own float is 4 bytes on DuckDB and its numeric has six decimals, so neither is used. #}

{% macro sql_type(kind) -%}
    {{ return(adapter.dispatch('sql_types', 'clinical_eval')()[kind]) }}
{%- endmacro %}

{% macro default__sql_types() -%}
    {{ return({'text': 'text', 'int': 'bigint', 'float': 'double precision'}) }}
{%- endmacro %}

{% macro spark__sql_types() -%}
    {{ return({'text': 'string', 'int': 'bigint', 'float': 'double'}) }}
{%- endmacro %}

{% macro as_float(value) -%}
    cast({{ value }} as {{ clinical_eval.sql_type('float') }})
{%- endmacro %}

{# Engines round or truncate a fraction differently: floor() first. #}
{% macro as_int(value) -%}
    cast({{ value }} as {{ clinical_eval.sql_type('int') }})
{%- endmacro %}

{% macro as_text(value) -%}
    cast({{ value }} as {{ clinical_eval.sql_type('text') }})
{%- endmacro %}

{% macro divide(numerator, denominator) -%}
    ({{ clinical_eval.as_float(numerator) }} / nullif({{ denominator }}, 0))
{%- endmacro %}

{# A finite number from trimmed text, or null. The pattern keeps out NaN, hex and exponents that overflow. #}
{% macro try_float(text) -%}
    case
        when {{ clinical_eval.matches(text, '^[+-]?([0-9]{1,40}([.][0-9]*)?|[.][0-9]+)([eE]([+-]?[0-9]{1,2}|-[12][0-9]{2}))?$') }}
            then {{ clinical_eval.as_float(text) }}
    end
{%- endmacro %}

{# One of integer, double, decimal (also 4-byte floats), date, other, for a warehouse's name of a type. #}
{% macro column_kind(data_type) -%}
    {{ return(adapter.dispatch('column_kind', 'clinical_eval')(data_type | lower)) }}
{%- endmacro %}

{% macro default__column_kind(data_type) -%}
    {% set kinds = {
        'integer': '^(u?(tiny|small|big)?int(eger|[0-9]+)?|long|short|byte)$',
        'double': '^(double|float8|float64)',
        'decimal': '^(decimal|numeric|number|bignumeric|real|float|u?hugeint)',
        'date': '^(date|timestamp)',
    } %}
    {% for kind, pattern in kinds.items() if modules.re.match(pattern, data_type) %}
        {{ return(kind) }}
    {% endfor %}
    {{ return('other') }}
{%- endmacro %}
