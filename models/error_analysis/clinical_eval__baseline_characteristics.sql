{{ clinical_eval.configure('result') }}

{% set names = [] %}
{% for entry in (clinical_eval.study().baseline if clinical_eval.uses('baseline') else []) %}
    {% do names.append([loop.index, entry.column, entry.type]) %}
{% endfor %}
{% set no_number = clinical_eval.as_float('null') %}

with cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__baseline_cells') }}
),

confusion_cells as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__confusion_cells') }}
    where stratum_id = 0 and in_test_set = 1
),

error_classes as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__error_classes') }}
),

characteristics as (
    {{ clinical_eval.inline_rows({'characteristic_id': 'int', 'characteristic': 'text', 'set_type': 'text'}, names) }}
),

definitions as (
    {{ clinical_eval.cohort_definitions() }}
),

-- A subject is one characteristic of one cohort.
subjects as (
    select
        error_classes.*,
        definitions.*,
        characteristics.*,
        row_number() over (
            order by
                error_classes.pair_id, error_classes.class_id, definitions.cohort, characteristics.characteristic_id
        ) as subject_id
    from error_classes
    cross join definitions
    cross join characteristics
    where definitions.in_test_set = 1
),

members as (
    select
        subjects.subject_id,
        subjects.pair_id,
        subjects.characteristic_id,
        confusion_cells.reference_class,
        confusion_cells.predicted_class,
        sum(confusion_cells.n) as n
    from subjects
    inner join confusion_cells on subjects.pair_id = confusion_cells.pair_id
    where {{ clinical_eval.in_cohort('confusion_cells', 'subjects') }}
    group by
        subjects.subject_id, subjects.pair_id, subjects.characteristic_id,
        confusion_cells.reference_class, confusion_cells.predicted_class
),

sizes as (
    select
        subject_id,
        sum(n) as patients
    from members
    group by subject_id
),

-- A bin is a band of a numeric characteristic, or a spelling of a categorical one.
bins as (
    select
        pair_id,
        reference_class,
        predicted_class,
        characteristic_id,
        band,
        spelling,
        sum(n) as n,
        sum(weight_sum) as weight_sum,
        sum(weight_sum * amount) / sum(weight_sum) as mean,
        min(amount) as lowest,
        max(amount) as highest
    from cells
    group by pair_id, reference_class, predicted_class, characteristic_id, band, spelling
),

subject_bins as (
    select
        members.subject_id,
        bins.*
    from members
    inner join bins on {{ clinical_eval.same_error_cell('members', 'bins') }}
),

-- Rounding must not give a constant a spread.
totals as (
    select
        subject_id,
        sum(n) as n,
        sum(weight_sum) as weight_sum,
        case
            when min(lowest) = max(highest) then min(lowest)
            else sum(weight_sum * mean) / sum(weight_sum)
        end as mean,
        case when min(lowest) = max(highest) then 0 else 1 end as varies
    from subject_bins
    group by subject_id
),

-- Squares are taken about the bin's mean and then the cohort's, so that large values lose no precision.
bin_squares as (
    select
        bins.pair_id,
        bins.reference_class,
        bins.predicted_class,
        bins.characteristic_id,
        bins.band,
        sum(cells.weight_sum * (cells.amount - bins.mean) * (cells.amount - bins.mean)) as squares
    from cells
    inner join bins on {{ clinical_eval.same_error_cell('cells', 'bins') }} and cells.band = bins.band
    group by bins.pair_id, bins.reference_class, bins.predicted_class, bins.characteristic_id, bins.band
),

bands as (
    select
        subject_bins.subject_id,
        subject_bins.band,
        sum(subject_bins.weight_sum) as weight_sum,
        sum(
            bin_squares.squares
            + subject_bins.weight_sum * (subject_bins.mean - totals.mean) * (subject_bins.mean - totals.mean)
        ) as squares
    from subject_bins
    inner join bin_squares
        on {{ clinical_eval.same_error_cell('subject_bins', 'bin_squares') }} and subject_bins.band = bin_squares.band
    inner join totals on subject_bins.subject_id = totals.subject_id
    group by subject_bins.subject_id, subject_bins.band
),

-- With weights of 1 or more on average the divisor is W - 1, as for repeated rows; else W (n - 1) / n.
spreads as (
    select
        totals.subject_id,
        sqrt(
            totals.varies * sum(bands.squares) / (totals.weight_sum - least(1, totals.weight_sum / totals.n))
        ) as sd
    from bands
    inner join totals on bands.subject_id = totals.subject_id
    where totals.n > 1
    group by totals.subject_id, totals.varies, totals.weight_sum, totals.n
),

-- Half the weight is widened by a rounding error on each side, so that an even split is seen as one.
running_bands as (
    select
        bands.subject_id,
        bands.band,
        bands.weight_sum,
        totals.weight_sum * 0.49999999999 as half_from,
        totals.weight_sum * 0.50000000001 as half_to,
        sum(bands.weight_sum) over (
            partition by bands.subject_id order by bands.band rows between unbounded preceding and current row
        ) as weight_through
    from bands
    inner join totals on bands.subject_id = totals.subject_id
),

middle_bands as (
    select
        members.*,
        running_bands.band,
        running_bands.half_from,
        running_bands.half_to,
        running_bands.weight_through - running_bands.weight_sum as weight_before
    from running_bands
    inner join members on running_bands.subject_id = members.subject_id
    where
        running_bands.weight_through >= running_bands.half_from
        and running_bands.weight_through - running_bands.weight_sum <= running_bands.half_to
),

middle_amounts as (
    select
        middle_bands.subject_id,
        middle_bands.half_from,
        middle_bands.half_to,
        cells.amount,
        middle_bands.weight_before + sum(cells.weight_sum) over (
            partition by middle_bands.subject_id, middle_bands.band
            order by cells.amount, cells.reference_class, cells.predicted_class
            rows between unbounded preceding and current row
        ) as weight_through
    from middle_bands
    inner join cells on {{ clinical_eval.same_error_cell('middle_bands', 'cells') }} and middle_bands.band = cells.band
),

medians as (
    select
        subject_id,
        0.5 * min(case when weight_through >= half_from then amount end)
        + 0.5 * min(case when weight_through > half_to then amount end) as median
    from middle_amounts
    group by subject_id
),

levels as (
    select
        characteristic_id,
        lower(spelling) as level_key,
        {{ clinical_eval.first_text('spelling') }} as level
    from bins
    where spelling is not null
    group by characteristic_id, lower(spelling)
),

level_counts as (
    select
        subject_id,
        lower(spelling) as level_key,
        sum(n) as n,
        sum(weight_sum) as weight_sum
    from subject_bins
    where spelling is not null
    group by subject_id, lower(spelling)
),

categorical as (
    select distinct characteristic_id from levels
),

described as (
    select
        subjects.*,
        totals.weight_sum,
        totals.mean,
        spreads.sd,
        medians.median,
        case
            when categorical.characteristic_id is not null then 'categorical'
            else coalesce(subjects.set_type, 'numeric')
        end as characteristic_type,
        coalesce(totals.n, 0) as n,
        coalesce(sizes.patients, 0) - coalesce(totals.n, 0) as missing,
        case
            when sizes.patients is null then 'no patients'
            when totals.n is null then 'every value is missing'
            when totals.n = 1 and totals.mean is not null then 'one patient gives no spread'
        end as undefined_reason
    from subjects
    left join categorical on subjects.characteristic_id = categorical.characteristic_id
    left join sizes on subjects.subject_id = sizes.subject_id
    left join totals on subjects.subject_id = totals.subject_id
    left join spreads on subjects.subject_id = spreads.subject_id
    left join medians on subjects.subject_id = medians.subject_id
),

columns_and_levels as (
    select
        variable,
        model,
        class_label,
        cohort,
        characteristic,
        characteristic_type,
        {{ clinical_eval.as_text('null') }} as level,
        {{ clinical_eval.as_int('n') }} as n,
        {{ clinical_eval.as_int('missing') }} as missing,
        {{ no_number }} as proportion,
        mean,
        sd,
        median,
        undefined_reason
    from described
    union all
    select
        described.variable,
        described.model,
        described.class_label,
        described.cohort,
        described.characteristic,
        described.characteristic_type,
        levels.level,
        {{ clinical_eval.as_int('coalesce(level_counts.n, 0)') }} as n,
        {{ clinical_eval.as_int('described.missing') }} as missing,
        case
            when level_counts.n = described.n then 1
            else coalesce(level_counts.weight_sum, 0) / described.weight_sum
        end as proportion,
        {{ no_number }} as mean,
        {{ no_number }} as sd,
        {{ no_number }} as median,
        described.undefined_reason
    from described
    inner join levels on described.characteristic_id = levels.characteristic_id
    left join level_counts
        on described.subject_id = level_counts.subject_id and levels.level_key = level_counts.level_key
)

{{ clinical_eval.publish(
    'columns_and_levels', keys=['variable', 'model', 'class_label', 'cohort', 'characteristic', 'level']
) }}
