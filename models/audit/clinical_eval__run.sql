{{ clinical_eval.configure('result') }}
{% do clinical_eval.require_python() %}

{% set study = clinical_eval.study() %}
{% set study_text = tojson(study) %}

with settings as (
    {{ clinical_eval.inline_rows(
        {
            'row_id': 'text', 'run_id': 'text', 'started_at': 'text', 'study_name': 'text', 'study_fingerprint': 'text',
            'study': 'text', 'seed': 'int', 'confidence_level': 'float', 'package_version': 'text',
            'dbt_version': 'text',
            'adapter': 'text',
        },
        [[
            local_md5(invocation_id), invocation_id, run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f'), study.name,
            local_md5(tojson(fromjson(study_text), sort_keys=true)), study_text, study.seed, study.confidence_level,
            clinical_eval.package_version(), dbt_version, target.type,
        ]]
    ) }}
)

select
    row_id,
    run_id,
    cast(started_at as {{ dbt.type_timestamp() }}) as run_at,
    study_name,
    study_fingerprint,
    study,
    seed,
    confidence_level,
    {{ clinical_eval.normal_quantile('(1 + confidence_level) / 2') }} as z,
    package_version,
    dbt_version,
    adapter
from settings
