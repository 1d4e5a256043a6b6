{# Literals, patterns, ordering and hashes of text. #}

{% macro text_literal(text) -%}
    {{ return(adapter.dispatch('text_literal', 'clinical_eval')(text | string)) }}
{%- endmacro %}

{% macro default__text_literal(text) -%}
    {{ return("'" ~ text.replace("'", "''") ~ "'") }}
{%- endmacro %}

{# Spark substitutes ${name} even inside a literal. #}
{% macro spark__text_literal(text) -%}
    {{ return("'" ~ text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\{') ~ "'") }}
{%- endmacro %}

{% macro snowflake__text_literal(text) -%}
    {{ return(clinical_eval.default__text_literal(text.replace('\\', '\\\\'))) }}
{%- endmacro %}

{% macro redshift__text_literal(text) -%}
    {{ return(clinical_eval.snowflake__text_literal(text)) }}
{%- endmacro %}

{% macro bigquery__text_literal(text) -%}
    {% set escaped = text.replace('\\', '\\\\').replace("'", "\\'") %}
    {{ return("'" ~ escaped.replace('\n', '\\n').replace('\r', '\\r') ~ "'") }}
{%- endmacro %}

{# Through text, so that no engine reads it as a decimal first. #}
{% macro number_literal(number) -%}
    {{ return(clinical_eval.as_float('null' if number is none else "'" ~ number ~ "'")) }}
{%- endmacro %}

{# Without outer spaces, tabs, line ends and no-break spaces. #}
{% macro trimmed(text) -%}
    {{ return(adapter.dispatch('trimmed', 'clinical_eval')(text)) }}
{%- endmacro %}

{% macro default__trimmed(text) -%}
    trim({{ text }}, ' ' || chr(9) || chr(10) || chr(13) || chr(160))
{%- endmacro %}

{% macro spark__trimmed(text) -%}
    btrim({{ text }}, ' \t\n\r\u00a0')
{%- endmacro %}

{# Redshift's chr is documented for ASCII alone. #}
{% macro redshift__trimmed(text) -%}
    btrim({{ text }}, ' ' || chr(9) || chr(10) || chr(13) || '{{ '\u00a0' }}')
{%- endmacro %}

{# Patterns are anchored by their callers and keep to POSIX extended syntax. #}
{% macro matches(text, pattern) -%}
    {{ return(adapter.dispatch('matches', 'clinical_eval')(text, clinical_eval.text_literal(pattern))) }}
{%- endmacro %}

{% macro default__matches(text, pattern) -%}
    regexp_matches({{ text }}, {{ pattern }})
{%- endmacro %}

{% macro postgres__matches(text, pattern) -%}
    ({{ text }} ~ {{ pattern }})
{%- endmacro %}

{% macro spark__matches(text, pattern) -%}
    ({{ text }} rlike {{ pattern }})
{%- endmacro %}

{% macro snowflake__matches(text, pattern) -%}
    regexp_like({{ text }}, {{ pattern }})
{%- endmacro %}

{% macro bigquery__matches(text, pattern) -%}
    regexp_contains({{ text }}, {{ pattern }})
{%- endmacro %}

{# The text of a pattern's numbered group; null when it is empty or the pattern does not match. #}
{% macro matched_group(text, pattern, group) -%}
    nullif({{ adapter.dispatch('matched_group', 'clinical_eval')(text, pattern, group) }}, '')
{%- endmacro %}

{% macro default__matched_group(text, pattern, group) -%}
    regexp_extract({{ text }}, {{ clinical_eval.text_literal(pattern) }}, {{ group }})
{%- endmacro %}

{% macro postgres__matched_group(text, pattern, group) -%}
    (regexp_match({{ text }}, {{ clinical_eval.text_literal(pattern) }}))[{{ group }}]
{%- endmacro %}

{% macro snowflake__matched_group(text, pattern, group) -%}
    regexp_substr({{ text }}, {{ clinical_eval.text_literal(pattern) }}, 1, 1, 'e', {{ group }})
{%- endmacro %}

{% macro bigquery__matched_group(text, pattern, group) -%}
    regexp_extract({{ text }}, {{ clinical_eval.one_group_pattern(pattern, group) }})
{%- endmacro %}

{% macro redshift__matched_group(text, pattern, group) -%}
    regexp_substr({{ text }}, {{ clinical_eval.one_group_pattern(pattern, group) }}, 1, 1, 'pe')
{%- endmacro %}

{# BigQuery and Redshift extract one group only, so the others stop capturing. Every ( must open a group. #}
{% macro one_group_pattern(pattern, group) -%}
    {% set pieces = pattern.split('(') %}
    {{ return(clinical_eval.text_literal(pieces[:group] | join('(?:') ~ '(' ~ pieces[group:] | join('(?:'))) }}
{%- endmacro %}

{# Text that sorts by code point, whatever the database's locale. #}
{% macro sortable(text) -%}
    {{ return(adapter.dispatch('sortable', 'clinical_eval')(text)) }}
{%- endmacro %}

{% macro default__sortable(text) -%}
    {{ text }}
{%- endmacro %}

{% macro postgres__sortable(text) -%}
    ({{ text }}) collate "C"
{%- endmacro %}

{% macro redshift__sortable(text) -%}
    {{ text }}
{%- endmacro %}

{# The least spelling by code point, in the database's own collation again. #}
{% macro first_text(text) -%}
    {{ return(adapter.dispatch('first_text', 'clinical_eval')(text)) }}
{%- endmacro %}

{% macro default__first_text(text) -%}
    min({{ text }})
{%- endmacro %}

{% macro postgres__first_text(text) -%}
    (min(({{ text }}) collate "C") collate "default")
{%- endmacro %}

{% macro redshift__first_text(text) -%}
    min({{ text }})
{%- endmacro %}

{% macro md5_hex(text) -%}
    {{ return(adapter.dispatch('md5_hex', 'clinical_eval')(text)) }}
{%- endmacro %}

{% macro default__md5_hex(text) -%}
    md5({{ text }})
{%- endmacro %}

{% macro bigquery__md5_hex(text) -%}
    to_hex(md5({{ text }}))
{%- endmacro %}

{# The first 60 bits of the MD5: the same number on every engine. #}
{% macro hash_number(text) -%}
    {{ return(adapter.dispatch('hash_number', 'clinical_eval')(text)) }}
{%- endmacro %}

{% macro default__hash_number(text) -%}
    cast('0x' || substring(md5({{ text }}), 1, 15) as bigint)
{%- endmacro %}

{% macro postgres__hash_number(text) -%}
    cast(cast('x' || substring(md5({{ text }}), 1, 15) as bit(60)) as bigint)
{%- endmacro %}

{% macro spark__hash_number(text) -%}
    cast(conv(substring(md5({{ text }}), 1, 15), 16, 10) as bigint)
{%- endmacro %}

{% macro snowflake__hash_number(text) -%}
    to_number(substring(md5({{ text }}), 1, 15), 'XXXXXXXXXXXXXXX')
{%- endmacro %}

{% macro bigquery__hash_number(text) -%}
    cast('0x' || substring(to_hex(md5({{ text }})), 1, 15) as int64)
{%- endmacro %}

{% macro redshift__hash_number(text) -%}
    strtol(substring(md5({{ text }}), 1, 15), 16)
{%- endmacro %}

{# A quicker hash of 60 bits or more, for join keys that never leave the engine. #}
{% macro local_hash(text) -%}
    {{ return(adapter.dispatch('local_hash', 'clinical_eval')(text)) }}
{%- endmacro %}

{% macro default__local_hash(text) -%}
    {{ clinical_eval.hash_number(text) }}
{%- endmacro %}

{% macro duckdb__local_hash(text) -%}
    cast(hash({{ text }}) >> 1 as bigint)
{%- endmacro %}

{# A repeatable draw strictly between 0 and 1, from 52 bits of the hash. #}
{% macro uniform(text) -%}
    (
        ({{ clinical_eval.as_float('mod(' ~ clinical_eval.hash_number(text) ~ ', 4503599627370496)') }} + 0.5)
        / 4503599627370496
    )
{%- endmacro %}

{# ('a', 'b'), for the package's own names. #}
{% macro name_list(names) -%}
    ('{{ names | join("', '") }}')
{%- endmacro %}
