{{ clinical_eval.configure('working') }}
{% do clinical_eval.check_study() %}
{% do clinical_eval.require_python() %}

with declared as (
    {{ clinical_eval.declared_variables() }}
)

select
    declared.*,
    lower(declared.variable) as variable_key
from declared
