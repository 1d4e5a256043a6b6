{{ clinical_eval.configure('result') }}

{% set proportion = 'Wilson; with weights, logit limits, or weighted Wilson below ten hits or misses.' %}
{% set effective = 'Delta method, then Wilson on the effective sample size.' %}
{% set skewed = 'Score limits for a skewed mean.' %}
{% set extremes = 'MOVER over all pairs of strata, with Bonferroni towards no gap.' %}
{% set missed = 'An unanswered patient counts as a miss.' %}
{% set answered = 'Uses the answered patients alone.' %}
{% set by_prevalence = 'Depends on prevalence. ' ~ answered %}
{% set biased = 'Overstates the gap when strata are small: read the limits.' %}
{% set follow_up = 'Null past the last follow-up, unless the curve has reached 0.' %}
{% set families = {
    'class': [
        [
            'sensitivity', 'Of the patients abstracted as the class, the share predicted as it.', 'higher', '0 to 1',
            proportion, missed
        ],
        [
            'specificity', 'Of the patients abstracted as another class, the share predicted as another.', 'higher',
            '0 to 1', proportion, missed
        ],
        [
            'ppv', 'Of the patients predicted as the class, the share abstracted as it.', 'higher', '0 to 1',
            proportion, by_prevalence
        ],
        [
            'npv', 'Of the patients predicted as another class, the share abstracted as another.', 'higher', '0 to 1',
            proportion, by_prevalence
        ],
        [
            'f1', 'The harmonic mean of sensitivity and PPV.', 'higher', '0 to 1',
            'Wilson on the Jaccard index, transformed.', 'Ignores true negatives.'
        ],
        ['fpr', '1 minus specificity.', 'lower', '0 to 1', proportion, missed],
        ['fnr', '1 minus sensitivity.', 'lower', '0 to 1', proportion, missed],
        ['selection_rate', 'The share of patients predicted as the class.', 'neither', '0 to 1', proportion, none],
        [
            'prevalence', 'The share of the predicted population that is truly in the class.', 'neither', '0 to 1',
            'By estimator; see its method column.', 'The naive estimator takes the model at its word.'
        ],
    ],
    'table': [
        [
            'completeness', 'The share of the test set with a valid answer.', 'higher', '0 to 1', proportion,
            'Always 1 under missing_prediction negative or exclude.'
        ],
        [
            'accuracy', 'The share of patients whose prediction equals the label.', 'higher', '0 to 1', proportion,
            'High for any model when one class is common: compare with majority_class_accuracy.'
        ],
        [
            'majority_class_accuracy', 'The accuracy of always answering the commonest reference class.', 'neither',
            '0 to 1', proportion, none
        ],
        ['balanced_accuracy', 'The mean sensitivity of the reference classes.', 'higher', '0 to 1', effective, missed],
        [
            'kappa', "Cohen's agreement beyond chance.", 'higher', '-1 to 1', effective,
            'Depends on prevalence. No answer is one more predicted class.'
        ],
        [
            'kappa_linear', 'Kappa, with a disagreement weighted by its distance in levels.', 'higher', '-1 to 1',
            effective, 'No answer is as far as can be from every level.'
        ],
        [
            'kappa_quadratic', 'Kappa, with a disagreement weighted by its squared distance.', 'higher', '-1 to 1',
            effective, 'No answer is as far as can be from every level.'
        ],
        [
            'mcc', "Matthews' correlation of predictions and labels.", 'higher', '-1 to 1', effective,
            'No answer is one more predicted class.'
        ],
        [
            'macro_f1', 'The mean F1 of the classes seen in either source.', 'higher', '0 to 1', effective,
            'A rare class counts as much as a common one.'
        ],
    ],
    'score': [
        [
            'auroc', 'The chance that a positive patient scores above a negative one.', 'higher', '0 to 1',
            "DeLong's standard error, then Wilson on the effective sample size.",
            'Can flatter when positives are rare. Below 0.5, the labels may be swapped. ' ~ answered
        ],
        [
            'average_precision', 'The area under the precision-recall curve, as a step sum.', 'higher', '0 to 1',
            effective, 'Compare with its baseline, the prevalence. ' ~ answered
        ],
        [
            'average_precision_baseline',
            'The prevalence among scored patients: the average precision of a useless score.', 'neither', '0 to 1',
            proportion, none
        ],
        ['brier', 'The mean squared difference of probability and outcome.', 'lower', '0 to 1', skewed, by_prevalence],
        [
            'log_loss', 'The mean negative log probability given to the outcome.', 'lower', '0 or more', skewed,
            'Probabilities of 0 and 1 are clipped. ' ~ answered
        ],
        ['oe_ratio', 'Observed positives over the sum of the probabilities.', 'near 1', '0 or more', skewed, answered],
        [
            'calibration_intercept', 'The intercept of a logistic fit with the slope fixed at 1.', 'near 0',
            'any number', 'Wald; with weights, on the sandwich variance.', 'Above 0, risks are too low. ' ~ answered
        ],
        [
            'calibration_slope', 'The slope of a logistic fit on the logit of the probability.', 'near 1', 'any number',
            'Wald; with weights, on the sandwich variance.', 'Below 1, risks are too extreme. ' ~ answered
        ],
        [
            'ici', 'The mean distance of the smooth calibration curve from the diagonal.', 'lower', '0 to 1',
            'Wald, with the lower limit moved down by the share of noise.', 'Noise alone puts it above 0.'
        ],
        [
            'ece', 'The mean distance of the ten equal-width bins from the diagonal.', 'lower', '0 to 1',
            'Wald, with the lower limit moved down by the share of noise.', 'Noise alone puts it above 0.'
        ],
    ],
    'error': [
        ['mse', 'The mean squared error.', 'lower', '0 or more', skewed, answered],
        ['rmse', 'The root mean squared error; in days for a date.', 'lower', '0 or more', skewed, answered],
        ['mae', 'The mean absolute error; in days for a date.', 'lower', '0 or more', skewed, answered],
        [
            'mean_error', 'The mean of predicted minus reference; in days for a date, late being positive.', 'near 0',
            'any number', "Student's t.", 'Errors in opposite directions cancel. ' ~ answered
        ],
        [
            'r2', '1 minus the squared error over the variance of the reference.', 'higher', '1 or less', skewed,
            'Not the squared correlation. ' ~ answered
        ],
        [
            'within_tolerance', 'The share of answers within the tolerance of the reference.', 'higher', '0 to 1',
            proportion, answered
        ],
    ],
    'date': [
        [
            'date_sensitivity', 'Of the patients with a reference date, the share predicted within the window.',
            'higher', '0 to 1', proportion, missed
        ],
        [
            'date_ppv', 'Of the patients with a predicted date, the share within the window of a reference date.',
            'higher', '0 to 1', proportion, answered
        ],
        [
            'date_accuracy', 'Of the patients with both dates, the share within the window.', 'higher', '0 to 1',
            proportion, 'Ignores missed and invented events.'
        ],
        [
            'date_early', 'Of the patients with both dates, the share predicted before the window.', 'lower', '0 to 1',
            proportion, answered
        ],
        [
            'date_late', 'Of the patients with both dates, the share predicted after the window.', 'lower', '0 to 1',
            proportion, answered
        ],
    ],
    'fairness': [
        [
            'demographic_parity_difference', 'The highest selection rate minus the lowest.', 'lower', '0 to 1',
            extremes, biased ~ ' True prevalence may differ too.'
        ],
        [
            'demographic_parity_ratio', 'The lowest selection rate over the highest.', 'higher', '0 to 1', extremes,
            biased ~ ' True prevalence may differ too.'
        ],
        [
            'equal_opportunity_difference', 'The highest sensitivity minus the lowest.', 'lower', '0 to 1', extremes,
            biased
        ],
        [
            'equalized_odds_difference', 'The larger of the gaps in sensitivity and in false positive rate.', 'lower',
            '0 to 1', extremes, biased
        ],
    ],
    'survival': [
        ['patients', 'Patients with usable follow-up, unweighted.', 'neither', '0 or more', 'None: a count.', none],
        ['events', 'Events, unweighted.', 'neither', '0 or more', 'None: a count.', none],
        [
            'at_risk', 'Patients followed to the day or beyond, unweighted.', 'neither', '0 or more', 'None: a count.',
            none
        ],
        [
            'median', 'The day on which Kaplan-Meier survival reaches one half.', 'neither', '0 or more',
            'Where the log-log limits cross one half.', 'Null when not reached.'
        ],
        [
            'survival', 'Kaplan-Meier survival on the day.', 'neither', '0 to 1',
            'Log-log; Greenwood, or robust with weights.', follow_up
        ],
        [
            'rmst', 'The mean days survived up to the horizon.', 'neither', '0 to the horizon',
            'Wald; robust with weights.', 'Limits are too narrow in a cohort of about ten. ' ~ follow_up
        ],
        [
            'hazard_ratio', "The cohort's hazard over the comparator's, by Cox regression with Efron ties.", 'neither',
            'above 0', 'Wald on the log; robust with weights.', 'Assumes proportional hazards.'
        ],
        [
            'log_hazard_ratio', 'The natural logarithm of the hazard ratio.', 'neither', 'any number',
            'Wald; robust with weights.', none
        ],
        [
            'logrank', 'The log-rank chi-square of two cohorts.', 'neither', '0 or more', 'None: a test statistic.',
            'A large p-value does not show that cohorts are alike.'
        ],
        [
            'median_difference', "The cohort's median minus the comparator's.", 'neither', 'any number',
            'MOVER on the limits of the two medians.', 'Null when a median is not reached.'
        ],
        [
            'rmst_difference', "The cohort's RMST minus the comparator's.", 'neither', 'any number',
            'Wald; robust with weights.', 'Limits are too narrow in a cohort of about ten. ' ~ follow_up
        ],
    ],
} %}
{% set definition_rows = [] %}
{% for family, definitions in families.items() %}
{% for definition in definitions %}{% do definition_rows.append([definition[0], family] + definition[1:]) %}{% endfor %}
{% endfor %}

with definitions as (
    {{ clinical_eval.inline_rows({
        'metric': 'text', 'family': 'text', 'meaning': 'text', 'direction': 'text', 'value_range': 'text',
        'interval_method': 'text', 'cautions': 'text',
    }, definition_rows) }}
)

{{ clinical_eval.publish('definitions', keys=['metric']) }}
