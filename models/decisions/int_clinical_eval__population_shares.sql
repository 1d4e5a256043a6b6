{{ clinical_eval.configure('working') }}

{# The proportions that the prevalence estimators are built from, as (hits, misses). #}
{% set shares = {
    'labelled': (['tp', 'fn'], ['fp', 'tn']),
    'ppv': (['tp'], ['fp']),
    'omission': (['fn'], ['tn']),
    'tpr': (['tp'], ['fn']),
    'fpr': (['fp'], ['tn']),
} %}

with population_counts as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__population_counts') }}
),

test_strata as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__test_strata') }}
),

chart_weights as (
    select
        pair_id,
        class_label,
        {{ clinical_eval.divide('squared_tp + squared_fp', 'weighted_tp + weighted_fp') }} as next_positive_weight,
        {{ clinical_eval.divide('squared_fn + squared_tn', 'weighted_fn + weighted_tn') }} as next_negative_weight
    from population_counts
    where stratum_id = 0
),

counts as (
    select
        population_counts.*,
        chart_weights.next_positive_weight,
        chart_weights.next_negative_weight,
        test_strata.typical_weight,
        test_strata.is_weighted,
        test_strata.variance_factor,
        test_strata.z
    from population_counts
    inner join chart_weights
        on
            population_counts.pair_id = chart_weights.pair_id
            and population_counts.class_label = chart_weights.class_label
    inner join test_strata
        on population_counts.pair_id = test_strata.pair_id and population_counts.stratum_id = test_strata.stratum_id
),

fractions as (
    {% for share, (hits, misses) in shares.items() %}
    select
        pair_id,
        stratum_id,
        class_label,
        '{{ share }}' as share_name,
        {% for prefix in ['', 'weighted_', 'squared_'] %}
        {{ prefix }}{{ hits | join(' + ' ~ prefix) }} as {{ prefix }}hits,
        {{ prefix }}{{ misses | join(' + ' ~ prefix) }} as {{ prefix }}misses,
        {% endfor %}
        {{ clinical_eval.next_weight(hits) }} as next_hit_weight,
        {{ clinical_eval.next_weight(misses) }} as next_miss_weight,
        least({{ (hits + misses) | join(', ') }}) as smallest_cell,
        is_weighted,
        variance_factor,
        z
    from counts
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Ten light charts in one cell do not make up for heavy ones that another cell has yet to show.
{{ clinical_eval.estimate_proportions('fractions', use_logit='smallest_cell >= 10') }}

select
    pair_id,
    stratum_id,
    class_label,
    {% for share in shares %}
    {% for suffix, column in {'': 'estimate', '_se': 'std_error', '_lower': 'ci_lower', '_upper': 'ci_upper'}.items() %}
    max(case when share_name = '{{ share }}' then {{ column }} end) as {{ share }}{{ suffix }},
    {% endfor %}
    {% endfor %}
    max(case when share_name = 'labelled' then method end) as labelled_method
from fractions_estimated
group by pair_id, stratum_id, class_label
