{{ clinical_eval.configure('result') }}

with class_counts as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__class_counts') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

counts as (
    select
        test_strata.variable,
        test_strata.model,
        test_strata.stratifier,
        test_strata.stratum,
        class_counts.class_label,
        {% for prefix in ['', 'weighted_'] %}
        {% for cell in clinical_eval.confusion_cells() %}
        class_counts.{{ prefix }}{{ cell }},
        {% endfor %}
        {% endfor %}
        test_strata.n
    from class_counts
    inner join test_strata
        on class_counts.pair_id = test_strata.pair_id and class_counts.stratum_id = test_strata.stratum_id
)

{{ clinical_eval.publish('counts', keys=['variable', 'model', 'stratifier', 'stratum', 'class_label']) }}
