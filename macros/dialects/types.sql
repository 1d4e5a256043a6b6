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

{% macro bigquery__sql_types() -%}
    {{ return({'text': 'string', 'int': 'int64', 'float': 'float64'}) }}
{%- endmacro %}

{# Redshift's text holds 256 bytes. #}
{% macro redshift__sql_types() -%}
    {{ return({'text': 'varchar(65535)', 'int': 'bigint', 'float': 'double precision'}) }}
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
        when {{ clinical_eval.matches(
            text, '^[+-]?([0-9]{1,40}([.][0-9]*)?|[.][0-9]+)([eE]([+-]?0?[0-9]{1,2}|-[12][0-9]{2}|-3[01][0-9]))?$'
        ) }}
            then {{ clinical_eval.as_float(text) }}
    end
{%- endmacro %}

{# One of integer, double, decimal (also 4-byte floats), date, boolean, other, for a warehouse's name of a type. #}
{% macro column_kind(data_type) -%}
    {{ return(adapter.dispatch('column_kind', 'clinical_eval')(data_type | lower)) }}
{%- endmacro %}

{% macro default__column_kind(data_type) -%}
    {% set kinds = {
        'integer': '^(?!ubigint|uint64)(u?(tiny|small|big)?int(eger|[0-9]+)?|long|short|byte)$',
        'double': '^(double|float8|float64)',
        'decimal': '^(decimal|numeric|number|bignumeric|real|float|u?hugeint|ubigint|uint64)',
        'date': '^(date|timestamp)',
        'boolean': '^bool',
    } %}
    {% for kind, pattern in kinds.items() if modules.re.match(pattern, data_type) %}
        {{ return(kind) }}
    {% endfor %}
    {{ return('other') }}
{%- endmacro %}

{# Snowflake's integers are numbers of scale 0, and its float has 8 bytes. #}
{% macro snowflake__column_kind(data_type) -%}
    {% if modules.re.match('^number[(][0-9]+, ?0[)]$', data_type) %}
        {{ return('integer') }}
    {% endif %}
    {{ return('double' if data_type == 'float' else clinical_eval.default__column_kind(data_type)) }}
{%- endmacro %}
