{# Both return counts alone: a host that stores test failures must not get patient ids. #}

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
