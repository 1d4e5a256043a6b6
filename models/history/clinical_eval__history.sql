{{ clinical_eval.configure('result', materialized='view') }}
{{ config(pre_hook="{{ clinical_eval.append_history(ref('clinical_eval', 'int_clinical_eval__history_rows')) }}") }}

select {{ clinical_eval.history_format().columns | join(', ') }}
from {{ clinical_eval.within_view(clinical_eval.history_store(this)) }}
