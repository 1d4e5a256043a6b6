{{ clinical_eval.configure('result') }}

{% set no_text = clinical_eval.as_text('null') %}
{% set notes = {
    'no_prediction_row': ("label_status = 'usable'", 'answer_code = ' ~ clinical_eval.answer_code('no_row')),
    'not_in_patients': (
        "label_status = 'usable' and 1 = " ~ (clinical_eval.setting('patients') is not none) | int, 'in_patients = 0'
    ),
    'month_only_prediction': ('predicted_class = 1', 'answer_code = ' ~ clinical_eval.answer_code('month_only')),
} %}

with pair_totals as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pair_totals') }}
),

labels as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__labels') }}
),

variables as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__variables') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__classes') }}
),

said_of_unknown as (
    select
        pair_id,
        predicted_class,
        sum(case when is_unknown = 1 then n else 0 end) as n,
        sum(sum(n)) over (partition by pair_id) as out_of
    from pair_totals
    where label_status <> 'none'
    group by pair_id, predicted_class
),

pair_notes as (
    select
        said_of_unknown.pair_id,
        'unknown_label' as note,
        case
            when said_of_unknown.predicted_class < 0 then '(missing)'
            when classes.class_label is not null then classes.class_label
            when said_of_unknown.predicted_class = 0 then '(no date)'
            else '(answered)'
        end as predicted_value,
        said_of_unknown.n,
        said_of_unknown.out_of
    from said_of_unknown
    inner join pairs on said_of_unknown.pair_id = pairs.pair_id
    left join classes on pairs.variable_id = classes.variable_id and said_of_unknown.predicted_class = classes.class_id
    {% for note, (among, condition) in notes.items() %}
    union all
    select
        pair_id,
        '{{ note }}' as note,
        {{ no_text }} as predicted_value,
        sum(case when {{ condition }} then n else 0 end) as n,
        sum(n) as out_of
    from pair_totals
    where {{ among }}
    group by pair_id
    {% endfor %}
),

all_notes as (
    select
        pairs.variable,
        pairs.model,
        pair_notes.note,
        pair_notes.predicted_value,
        pair_notes.n,
        pair_notes.out_of
    from pair_notes
    inner join pairs on pair_notes.pair_id = pairs.pair_id
    union all
    select
        variables.variable,
        {{ no_text }} as model,
        'month_only_label' as note,
        {{ no_text }} as predicted_value,
        sum(labels.is_month_only) as n,
        count(*) as out_of
    from labels
    inner join variables on labels.variable_id = variables.variable_id
    where variables.variable_type = 'date' and labels.reference_class = 1
    group by variables.variable
),

notes as (
    select
        variable,
        model,
        note,
        predicted_value,
        {{ clinical_eval.as_int('n') }} as n,
        {{ clinical_eval.as_int('out_of') }} as out_of,
        {{ clinical_eval.divide('n', 'out_of') }} as proportion
    from all_notes
    where n > 0
)

{{ clinical_eval.publish('notes', keys=['variable', 'model', 'note', 'predicted_value']) }}
