{# The metrics of calling positive every score from a cell's lowest upward, on the columns of a ranked cell. #}
{% macro threshold_metrics() %}
    {{ return({
        'sensitivity': 'weighted_tp / nullif(all_positive_weight, 0)',
        'specificity': '1 - weighted_fp / nullif(all_negative_weight, 0)',
        'fpr': 'weighted_fp / nullif(all_negative_weight, 0)',
        'ppv': 'weighted_tp / (weighted_tp + weighted_fp)',
        'f1': '2 * weighted_tp / (weighted_tp + weighted_fp + all_positive_weight)',
    }) }}
{% endmacro %}
