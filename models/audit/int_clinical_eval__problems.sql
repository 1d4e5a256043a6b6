{{ clinical_eval.configure('working') }}

with rejected_rows as (
    select * from {{ ref('clinical_eval', 'clinical_eval__restricted_rejected_rows') }}
),

study_problems as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__study_problems') }}
),

sample_problems as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__sample_problems') }}
),

written_values as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__written_values') }}
),

repeated_answers as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__repeated_answers') }}
),

pair_totals as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pair_totals') }}
),

pairs as (
    select * from {{ ref('clinical_eval', 'int_clinical_eval__pairs') }}
),

bad_rows as (
    select {{ clinical_eval.problem('reason', 'variable', 'model', 'input', 'sum(row_count)') }}
    from rejected_rows
    where stops_build = 1
    group by reason, variable, model, input
),

rows_read as (
    select
        variable_id,
        model_key,
        sum(row_count) as row_count
    from written_values
    where input = 'predictions'
    group by variable_id, model_key
),

rows_placed as (
    select
        pair_id,
        n
    from pair_totals
    where answer_code <> {{ clinical_eval.answer_code('no_row') }}
    union all
    select
        pair_id,
        duplicate_rows + superseded_rows as n
    from repeated_answers
),

-- The predictions are read more than once, so rows that arrive in between would escape the checks.
changed as (
    select {{ clinical_eval.problem(
        "'input_changed'", 'pairs.variable', 'pairs.model', found='sum(rows_placed.n)', out_of='rows_read.row_count'
    ) }}
    from pairs
    inner join rows_read on pairs.variable_id = rows_read.variable_id and pairs.model_key = rows_read.model_key
    inner join rows_placed on pairs.pair_id = rows_placed.pair_id
    where (select count(*) from bad_rows) = 0
    group by pairs.variable, pairs.model, rows_read.row_count
    having sum(rows_placed.n) <> rows_read.row_count
)

select * from study_problems
union all
select * from bad_rows
union all
-- Rows that could not be read also look like gaps.
select * from sample_problems
where problem <> 'never_negative' or variable not in (select coalesce(bad_rows.variable, '') from bad_rows)
union all
select * from changed
