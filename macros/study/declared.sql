{# What the study declares, as rows. Variables are numbered from 1 in the order written. #}

{% macro variable_ids(study) -%}
    {% set ids = {} %}
    {% for name in study.variables %}{% do ids.update({name | lower: loop.index}) %}{% endfor %}
    {{ return(ids) }}
{%- endmacro %}

{% macro declared_variables() -%}
    {%- set study = clinical_eval.study() -%}
    {%- set ids = clinical_eval.variable_ids(study) -%}
    {%- set rows = [] -%}
    {%- for name, variable in study.variables.items() -%}
        {%- set rule = 'all_of' if 'all_of' in variable else 'any_of' if 'any_of' in variable else none -%}
        {%- do rows.append([
            loop.index, name, variable.type, variable.get('score'),
            variable.threshold if variable.threshold is number else none,
            variable.get('required_sensitivity'),
            variable.missing_prediction if variable.missing_prediction is string else none,
            variable.unknown_label,
            variable.per_patient if variable.per_patient != 'any_positive' or variable.type == 'binary' else none,
            variable.get('date_format'),
            ids.get(variable.get('index_date', '') | trim | lower),
            variable.get('levels', []) | length,
            rule is not none, rule, variable.test_set_is_population,
            variable.get('description'), variable.get('use_case'),
        ]) -%}
    {%- endfor -%}
    {{ clinical_eval.inline_rows({
        'variable_id': 'int', 'variable': 'text', 'variable_type': 'text', 'score_type': 'text', 'threshold': 'float',
        'required_sensitivity': 'float', 'missing_prediction': 'text', 'unknown_label': 'text', 'per_patient': 'text',
        'date_format': 'text', 'index_variable_id': 'int', 'declared_levels': 'int', 'is_derived': 'int',
        'derived_by': 'text',
        'test_set_is_population': 'int', 'description': 'text', 'use_case': 'text',
    }, rows) }}
{%- endmacro %}

{# Binary variables with the usual spellings share the rows of variable_id 0. #}
{% macro declared_spellings() -%}
    {%- set rows = [] -%}
    {%- for spelling, class_id in clinical_eval.class_spellings({'type': 'binary'}) -%}
        {%- do rows.append([0, spelling, class_id]) -%}
    {%- endfor -%}
    {%- for variable in clinical_eval.study().variables.values() -%}
        {%- set variable_id = loop.index -%}
        {%- if 'levels' in variable or 'positive' in variable or 'negative' in variable -%}
            {%- for spelling, class_id in clinical_eval.class_spellings(variable) -%}
                {%- do rows.append([variable_id, spelling, class_id]) -%}
            {%- endfor -%}
        {%- endif -%}
    {%- endfor -%}
    {{ clinical_eval.inline_rows({'variable_id': 'int', 'spelling': 'text', 'class_id': 'int'}, rows) }}
{%- endmacro %}

{# YAML has lost the spelling of a level that it read as a boolean, so the data's is used. #}
{% macro declared_levels() -%}
    {%- set rows = [] -%}
    {%- for variable in clinical_eval.study().variables.values() -%}
        {%- set variable_id = loop.index -%}
        {%- for level in variable.get('levels', []) -%}
            {%- set label = ('yes' if level else 'no') if level is boolean else level | string | trim -%}
            {%- do rows.append([variable_id, loop.index, label, level is boolean]) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ clinical_eval.inline_rows(
        {'variable_id': 'int', 'class_id': 'int', 'class_label': 'text', 'is_boolean': 'int'}, rows
    ) }}
{%- endmacro %}

{# Thresholds and missing_prediction rules that are given per model. #}
{% macro declared_model_settings() -%}
    {%- set rows = [] -%}
    {%- for variable in clinical_eval.study().variables.values() -%}
        {%- set variable_id = loop.index -%}
        {%- for key in ['threshold', 'missing_prediction'] if variable.get(key) is mapping -%}
            {%- for model, value in variable[key].items() -%}
                {%- do rows.append([
                    variable_id, model | string | trim, key, value if value is number else none,
                    value if value is string else none,
                ]) -%}
            {%- endfor -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ clinical_eval.inline_rows(
        {
            'variable_id': 'int', 'model': 'text', 'study_key': 'text', 'threshold': 'float',
            'missing_prediction': 'text'
        }, rows
    ) }}
{%- endmacro %}

{# The values that satisfy each part of a derived variable: a class_id where it is declared, else a spelling. #}
{% macro declared_parts() -%}
    {%- set study = clinical_eval.study() -%}
    {%- set ids = clinical_eval.variable_ids(study) -%}
    {%- set variables = study.variables.values() | list -%}
    {%- set rows = [] -%}
    {%- for variable in variables -%}
        {%- set variable_id = loop.index -%}
        {%- set parts = variable.get('all_of') or variable.get('any_of') or {} -%}
        {%- for name, values in parts.items() -%}
            {%- set part_id = ids[clinical_eval.name_key(name)] -%}
            {%- for value in clinical_eval.as_list(values) -%}
                {%- set class_id = clinical_eval.declared_class(variables[part_id - 1], value) -%}
                {%- for spelling in clinical_eval.spellings_of(value) -%}
                    {%- do rows.append([variable_id, parts | length, part_id, class_id, spelling, value | string]) -%}
                {%- endfor -%}
            {%- endfor -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ clinical_eval.inline_rows({
        'variable_id': 'int', 'part_count': 'int', 'part_id': 'int', 'class_id': 'int', 'spelling': 'text',
        'written_value': 'text',
    }, rows) }}
{%- endmacro %}

{# The windows of date variables and the tolerances of continuous ones. #}
{% macro declared_distances() -%}
    {%- set rows = [] -%}
    {%- for variable in clinical_eval.study().variables.values() -%}
        {%- set variable_id = loop.index -%}
        {%- for distance in (variable.get('windows') or variable.get('tolerances') or []) | unique -%}
            {%- do rows.append([variable_id, distance]) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ clinical_eval.inline_rows({'variable_id': 'int', 'distance': 'float'}, rows) }}
{%- endmacro %}
