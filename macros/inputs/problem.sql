{# The select list of one row of a problems table; problem_messages() words it. #}
{% macro problem(name, variable='null', model='null', detail='null', found='null', out_of='null') -%}
    {{ clinical_eval.as_text(name) }} as problem,
    {{ clinical_eval.as_text(variable) }} as variable,
    {{ clinical_eval.as_text(model) }} as model,
    {{ clinical_eval.as_text(detail) }} as detail,
    {{ clinical_eval.as_int(found) }} as found,
    {{ clinical_eval.as_int(out_of) }} as out_of
{%- endmacro %}

{# In the order shown: a cause comes before the problems that follow from it. #}
{% macro problem_messages() -%}
    {% set ways_out = 'Give the labels a weight column, name the sampling_stratum that the charts were drawn by, '
        ~ 'or set test_set_is_population: true to describe the abstracted patients alone.' %}
    {% set choices = 'Set missing_prediction for the variable, or for this model: miss (a gap is an error), '
        ~ 'negative (no answer means no) or exclude (leave those patients out, as for a second abstractor who read '
        ~ 'only some charts).' %}
    {{ return({
        'too_many_models':
            'predictions name {found} models; the limit is {out_of}. Is the model column an id or a '
            'timestamp?',
        'too_many_levels':
            '{variable} has {found} levels; the limit is {out_of}. Is it free text? Declare its levels '
            'or group its values.',
        'too_many_strata':
            'The stratifier {detail} has {found} strata; the limit is {out_of}. Is it an id? Give it '
            'cuts or a period, or group its values.',
        'too_many_baseline_levels':
            'The baseline column {detail} has {found} levels; the limit is {out_of}. Is it an id or '
            'free text?',
        'column_is_an_id':
            'The patient column {detail} has {found} values among {out_of} patients. It looks like an '
            'id, which results must not hold.',
        'too_many_cells':
            '{variable}: levels x levels x strata comes to {found}; the limit is {out_of}. Use fewer '
            'levels or strata.',
        'blank_patient_id': '{detail}, {variable}: {found} row(s) have no patient_id.',
        'conflicting_patients':
            'patients: {found} patient(s) have duplicate rows that conflict. Keep one row per patient.',
        'unreadable_number':
            'patients.{variable}: {found} unreadable value(s); expected a number with a decimal point, '
            'or a blank.',
        'unreadable_date':
            'patients.{variable}: {found} unreadable date(s). Leave placeholders such as 9999-12-31 '
            'blank. Write YYYY-MM-DD, or set date_format (such as %m/%d/%Y): the order of day and month '
            'is never guessed.',
        'unreadable_event':
            'patients.{variable}: {found} unreadable event value(s); expected 1/0, yes/no or '
            'true/false. Name others in survival.event_values; R codes them {{event: [2], censored: '
            '[1]}}.',
        'unreadable_label':
            "labels, {variable}: {found} unreadable label(s). Correct them, or declare them with "
            "positive and negative, levels or date_format.",
        'ambiguous_date':
            '{detail}, {variable}: {found} ambiguous date(s), with day and month in an unknown order. '
            'Set date_format, such as %m/%d/%Y or %d/%m/%Y.',
        'ambiguous_number':
            '{detail}, {variable}: {found} number(s) with a comma, which could mark decimals or '
            'thousands. Write a decimal point and no separators.',
        'conflicting_labels':
            'labels, {variable}: {found} patient(s) have duplicate labels that conflict in value or '
            'weight. Adjudicate them, or load a second abstractor as a model.',
        'negative_weight':
            'labels, {variable}: {found} negative weight(s). A weight is 1 / the chance of being '
            'abstracted.',
        'unreadable_weight': 'labels, {variable}: {found} weight(s) that are text, NaN or infinite.',
        'unreadable_score':
            'predictions, {variable}, {model}: {found} score(s) that are text, NaN or infinite. Use a '
            'number, or null for no score.',
        'not_a_probability':
            'predictions, {variable}, {model}: {found} score(s) outside 0 to 1, where a probability is '
            'declared. Divide percentages by 100, or set score: rank.',
        'rank_without_threshold':
            'predictions, {variable}, {model}: {found} row(s) have a rank score and no value. Set a '
            'threshold for this model.',
        'conflicting_predictions':
            'predictions, {variable}, {model}: {found} patient(s) have duplicate predictions that '
            'conflict. If the table grows, set per_patient: latest or first (with a predicted_at '
            'column), or any_positive.',
        'unordered_predictions':
            'predictions, {variable}, {model}: {found} patient(s) have conflicting predictions that '
            'per_patient cannot order, because predicted_at is tied, blank, unreadable or not a column.',
        'unknown_variable':
            "clinical_eval_study.variables.{variable} is in neither predictions nor labels. Check its "
            "spelling against their variable column.",
        'unknown_model': "clinical_eval_study.{detail} names the model '{model}', which is not in predictions.",
        'unknown_reference': 'clinical_eval_study.strata: the reference named for {detail} is not one of its strata.',
        'unknown_part_value':
            "clinical_eval_study.variables.{variable} asks for the value '{detail}', which no label or "
            "prediction has. Check its spelling, or declare the part's levels.",
        'no_matching_ids':
            'No patient_id in labels matches any prediction of {model}. Do the two write ids '
            'differently (leading zeros, a prefix)?',
        'no_matching_patients':
            'No patient_id in labels matches any row of patients. Do the two write ids differently '
            '(leading zeros, a prefix)?',
        'some_weights':
            'labels, {variable}: only {found} of {out_of} labels have a weight. Give every label of a '
            'variable one, or none.',
        'conflicting_part_weights':
            '{variable}: the parts of {found} patient(s) have different weights, so their chance of '
            'being in its test set is unknown. Use sampling_stratum in place of weights.',
        'no_sampling_stratum':
            'labels, {variable}: {found} labelled patient(s) have no sampling_stratum, so their weight '
            'is unknown.',
        'empty_sampling_stratum':
            '{variable}: the sampling_stratum {detail} has {found} patient(s) and no usable label, so '
            'no chart can stand for them. Abstract some, or merge it with another stratum.',
        'mostly_invalid':
            '{variable}, {model}: {found} of {out_of} predictions cannot be read. Do they need date_format, other '
            'levels, or positive and negative? If they really are errors, set missing_prediction: miss.',
        'missing_rows':
            '{variable}, {model}: no prediction for {found} of the {out_of} patients in the test set, '
            'which looks deliberate. ' ~ choices,
        'never_negative':
            '{variable}, {model}: the model never says no, and has no answer for {found} of the '
            '{out_of} patients in the test set. ' ~ choices,
        'positives_only':
            '{variable}, {model}: the model never says no, and has rows for only {found} of the '
            '{out_of} patients. If it lists the positives alone, the test set must hold other patients '
            'too. ' ~ choices,
        'not_a_random_sample':
            '{variable}, {model}: the test set is not a random sample of the predicted patients: '
            '{found} of its {out_of} answers are {detail}. ' ~ ways_out,
        'unknown_population':
            '{variable}, {model}: {found} of the {out_of} answers in the test set are {detail}, so it '
            'may not be a random sample. Where no answer means no, the population is the patients '
            'input: set clinical_eval_study.patients, or test_set_is_population: true.',
        'class_not_sampled':
            '{variable}, {model}: none of the {out_of} abstracted answers is {detail}. Weights cannot '
            'stand for patients who were never sampled: abstract some of them, or set '
            'test_set_is_population: true.',
        'input_changed':
            'predictions, {variable}, {model}: the rows changed while the build read them ({out_of}, '
            'then {found}). Build again once loading has finished.',
    }) }}
{%- endmacro %}

{# The pre-hook of every result table. Values and ids stay out of the message: they are in rejected_rows. #}
{% macro stop_on_problems() -%}
    {% set problems = ref('clinical_eval', 'int_clinical_eval__problems') %}
    {% if execute %}
        {% set rows = run_query('select problem, variable, model, detail, found, out_of from ' ~ problems).rows %}
        {% set lines = [] %}
        {% for name, message in (clinical_eval.problem_messages() if rows else {}).items() %}
            {% set found = [] %}
            {% for row in rows if row[0] == name %}
                {% do found.append(
                    message.format(variable=row[1], model=row[2], detail=row[3], found=row[4], out_of=row[5])
                ) %}
            {% endfor %}
            {% do lines.extend(
                (found | sort)[:5] + (
                    ['... and ' ~ (found | length - 5) ~ ' more like that.'] if found | length > 5 else []
                )
            ) %}
        {% endfor %}
        {% if lines %}
            {% do exceptions.raise_compiler_error(
                'clinical_eval found problems in the inputs, and replaced no result table.\n- ' ~ lines | join('\n- ')
                ~ '\nRows at fault are listed in ' ~ problems.schema ~ '.clinical_eval__restricted_rejected_rows.'
                ~ '\nOnce they are fixed, run dbt build: dbt retry does not read the inputs again.'
            ) %}
        {% endif %}
    {% endif %}
{%- endmacro %}
