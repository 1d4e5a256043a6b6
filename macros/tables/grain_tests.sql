{# These return counts alone: a host that stores test failures must not get patient ids. #}

{% test unique_row_id(model) %}
    select count(*) as row_count
    from {{ model }}
    group by row_id
    having count(*) > 1 or row_id is null
{% endtest %}

{% test unique_grain(model, columns) %}
    select count(*) as row_count
    from {{ model }}
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}

{# The same for a table with as many rows as there are predictions, keyed by a patient and a dense number. #}
{% test unique_per_patient(model, number) %}
    select count(*) as repeats
    from ({{ clinical_eval.patients_with_repeats(model, number) }}) as repeated
    having count(*) > 0
{% endtest %}
