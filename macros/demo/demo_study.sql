{# The study of the simulated cohort in demo/. It is a macro because a var in dbt_project.yml would reach hosts. #}
{% macro demo_study() %}
    {% set gaps = {'llm': 'miss', 'lstm': 'miss', 'abstractor_2': 'exclude'} %}
    {{ return({
        'name': 'simulated_nsclc',
        'description': 'Simulated data. Two models and a second abstractor read the notes of a lung cancer cohort.',
        'population': '20,000 simulated patients with non-small cell lung cancer, diagnosed from 2018 to 2021.',
        'predictions': 'clinical_eval_demo__predictions',
        'labels': 'clinical_eval_demo__labels',
        'patients': 'clinical_eval_demo__patients',
        'variables': {
            'metastatic': {
                'type': 'binary',
                'threshold': 0.5,
                'index_date': 'metastatic_date',
                'missing_prediction': gaps,
                'description': 'Whether the record shows metastatic disease at any time.',
                'use_case': 'Selecting a metastatic cohort, and metastatic status as a covariate.',
            },
            'metastatic_date': {
                'type': 'date',
                'windows': [0, 15, 30],
                'missing_prediction': gaps,
                'description': 'The date on which metastatic disease was first diagnosed.',
                'use_case': 'The index date of overall survival in the metastatic cohort.',
            },
            'stage': {
                'type': 'ordinal',
                'levels': ['I', 'II', 'III', 'IV'],
                'missing_prediction': gaps,
                'description': 'Group stage at diagnosis.',
                'use_case': 'Stratifying outcomes by stage.',
            },
            'histology': {
                'type': 'categorical',
                'missing_prediction': gaps,
                'description': 'The histological subtype in the pathology report.',
                'use_case': 'Selecting squamous or non-squamous cohorts.',
            },
            'tumour_size': {
                'type': 'continuous',
                'tolerances': [5],
                'missing_prediction': gaps,
                'description': 'The largest diameter of the primary tumour, in millimetres.',
                'use_case': 'A covariate in outcome models.',
            },
            'late_squamous': {
                'type': 'binary',
                'all_of': {'stage': ['III', 'IV'], 'histology': ['squamous']},
                'missing_prediction': gaps,
                'description': 'Squamous histology and stage III or IV at diagnosis.',
                'use_case': 'A whole cohort definition, with the errors of both its parts.',
            },
        },
        'strata': [
            'race',
            'sex',
            {'column': 'age', 'cuts': [65, 75]},
            {'column': 'diagnosis_date', 'period': 'year'},
        ],
        'baseline': ['age', 'sex', 'smoking'],
        'survival': {
            'start_date': 'diagnosis_date',
            'death_date': 'death_date',
            'last_activity_date': 'last_activity_date',
            'horizons': [365, 730, 1825],
        },
        'baseline_model': 'abstractor_2',
        'chart_sample': {'size': 200, 'variable': 'metastatic', 'model': 'llm', 'stratified': true},
        'acceptance': [
            {
                'name': 'Finds metastatic patients',
                'variable': 'metastatic', 'metric': 'sensitivity', 'at_least': 0.8,
            },
            {
                'name': 'Selects a clean metastatic cohort',
                'variable': 'metastatic', 'model': 'llm', 'metric': 'ppv', 'at_least': 0.9,
            },
            {
                'name': 'Works in every race group',
                'variable': 'metastatic', 'model': 'llm', 'metric': 'sensitivity', 'strata': 'race', 'at_least': 0.8,
            },
            {
                'name': 'Dates fall within 30 days',
                'variable': 'metastatic_date', 'model': 'llm', 'metric': 'date_accuracy', 'parameter': 30,
                'at_least': 0.9,
            },
            {
                'name': 'No worse than a second abstractor',
                'table': 'model_comparisons', 'variable': 'metastatic', 'model': 'llm', 'metric': 'sensitivity',
                'at_least': -0.05,
            },
        ],
    }) }}
{% endmacro %}
