"""What the report reads from each result table, in SQL that every warehouse runs.

`{name}` stands for the relation of clinical_eval__name. Curves are cut down to what a chart can show.
"""

PYTHON_TABLES = {
    "calibration_bins",
    "calibration_curves",
    "net_benefit",
    "survival_curves",
    "survival_summary",
    "survival_comparisons",
    "replication",
}
TREND_RUNS = 20

_OVERALL = "stratifier = 'overall' and stratum = 'overall'"
_ESTIMATE = "class_label, metric, parameter, estimate, ci_lower, ci_upper, n"
_DRAWN_COHORTS = "cohort in ('TP', 'FP', 'FN', 'TN', 'ml_positive', 'reference_positive')"
_HEADLINE = "metric in ('sensitivity', 'ppv', 'accuracy', 'date_accuracy', 'mae')"

# The class whose errors are analysed: positive, or else the class with the most errors.
_FOCUS = f"""
    select variable, class_label from (
        select
            variable,
            class_label,
            row_number() over (
                partition by variable
                order by sum(fp + fn) desc, case when class_label = 'positive' then 0 else 1 end, min(row_id)
            ) as place
        from {{confusion_counts}}
        where {_OVERALL}
        group by variable, class_label
    ) as ranked
    where place = 1
"""


def _step(number: str) -> str:
    return f"cast(floor({number}) as int)"


def _in_focus(table: str) -> str:
    return f"""(
        select results.* from {{{table}}} as results
        inner join ({_FOCUS}) as focus
            on results.variable = focus.variable and results.class_label = focus.class_label
    ) as focused"""


QUERIES = {
    "metrics": f"""
        select
            variable, model, stratifier, stratum, stratum_order, {_ESTIMATE},
            numerator, denominator, method, undefined_reason
        from {{metrics}}
        where ({_OVERALL})
            or {_HEADLINE}
            or metric in (select criteria.metric from {{acceptance}} as criteria)
    """,
    "confusion_matrix": f"select * from {{confusion_matrix}} where {_OVERALL}",
    "stratum_gaps": f"""
        select variable, model, stratifier, stratum, reference_stratum, {_ESTIMATE}, p_adjusted
        from {{stratum_gaps}}
        where {_HEADLINE}
    """,
    "model_comparisons": f"select * from {{model_comparisons}} where {_OVERALL}",
    "metric_definitions": "select * from {metric_definitions}",
    "acceptance": "select * from {acceptance}",
    "test_set": "select * from {test_set}",
    "corrected_estimates": f"select * from {{corrected_estimates}} where {_OVERALL}",
    "input_audit": "select * from {input_audit} where outcome not in ('used', 'not_in_test_set')",
    "input_notes": "select * from {input_notes}",
    "threshold_curves": f"""
        select variable, model, tp, fp, fn, tn, sensitivity, fpr, ppv from (
            select
                *,
                row_number() over (
                    partition by variable, model, {_step("sensitivity * 40")}, {_step("fpr * 40")}
                    order by tp + fp desc
                ) as place
            from {{threshold_curves}}
            where {_OVERALL} and undefined_reason is null
        ) as points
        where place = 1
    """,
    "calibration_bins": f"""
        select variable, model, bin, n, mean_score, event_rate, ci_lower, ci_upper
        from {{calibration_bins}}
        where {_OVERALL} and binning = 'equal_width' and n > 0
    """,
    "calibration_curves": f"""
        select variable, model, score, estimate, ci_lower, ci_upper
        from {{calibration_curves}}
        where {_OVERALL}
    """,
    "net_benefit": f"""
        select variable, model, threshold, estimate, ci_lower, ci_upper, treat_all, tp, fp
        from {{net_benefit}}
        where {_OVERALL} and estimate is not null and mod({_step("threshold * 100 + 0.5")}, 2) = 1
    """,
    "baseline_characteristics": f"""
        select variable, model, cohort, characteristic, level, n, proportion, mean
        from {_in_focus("baseline_characteristics")}
        where cohort in ('TP', 'FP', 'FN', 'TN')
    """,
    "baseline_differences": f"select * from {_in_focus('baseline_differences')} where cohort in ('TP', 'TN')",
    "survival_summary": f"""
        select variable, model, clock, cohort, {_ESTIMATE}, undefined_reason
        from {{survival_summary}}
        where metric in ('events', 'median', 'at_risk')
            and {_DRAWN_COHORTS}
    """,
    "survival_comparisons": f"""
        select * from {_in_focus("survival_comparisons")} where metric = 'hazard_ratio' and cohort = 'TP'
    """,
    "survival_audit": f"select * from {_in_focus('survival_audit')} where outcome <> 'analysed'",
    "replication": "select * from {replication} where metric in ('median', 'survival', 'hazard_ratio')",
    "survival_curves": f"""
        select variable, model, clock, cohort, time_days, survival, ci_lower, ci_upper, at_risk, events_so_far
        from (
            select
                *,
                row_number() over (
                    partition by
                        variable, model, clock, cohort,
                        {_step("survival * 50")}, {_step("time_days * 10 / span")}
                    order by time_days
                ) as place
            from (
                select
                    *,
                    1 + max(time_days) over (partition by variable, model, clock, cohort) as span,
                    sum(events) over (
                        partition by variable, model, clock, cohort
                        order by time_days rows between unbounded preceding and current row
                    ) as events_so_far
                from {_in_focus("survival_curves")}
                where {_DRAWN_COHORTS}
            ) as curves
        ) as points
        where place = 1 or time_days + 1 = span
    """,
    "history": f"""
        select variable, model, stratifier, stratum, run_id, run_at, study_fingerprint, {_ESTIMATE} from (
            select past.*, dense_rank() over (order by past.run_at desc, past.run_id) as recency
            from {{history}} as past
            inner join {{run}} as latest on past.study_name = latest.study_name
            where {_OVERALL} and {_HEADLINE}
        ) as runs
        where recency <= {TREND_RUNS}
    """,
    "confusion_counts": _FOCUS,
}
