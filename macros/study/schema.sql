{#
    Every key of the study, as a JSON Schema. check_study() validates against it and
    `clinical-eval schema` prints it. An "expected" text stands in error messages.
#}
{% macro study_schema() %}
{% set schema %}
{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "clinical_eval study",
  "type": "object",
  "required": ["predictions", "variables"],
  "additionalProperties": false,
  "properties": {
    "name": {"type": ["string", "number"], "description": "The study's name."},
    "description": {"type": "string", "description": "What the models do; shown in the report."},
    "population": {"type": "string", "description": "The target population; shown in the report."},
    "predictions": {"$ref": "#/definitions/relation"},
    "labels": {"$ref": "#/definitions/relation"},
    "patients": {"$ref": "#/definitions/relation"},
    "development_patients": {"$ref": "#/definitions/relation"},
    "columns": {
      "type": "object",
      "description": "Your names for the columns of each input.",
      "additionalProperties": false,
      "properties": {
        "predictions": {
          "type": "object",
          "additionalProperties": false,
          "properties": {
            "patient_id": {"type": "string"},
            "variable": {"type": "string"},
            "model": {"type": "string"},
            "value": {"type": "string"},
            "score": {"type": "string"},
            "predicted_at": {"type": "string"}
          }
        },
        "labels": {
          "type": "object",
          "additionalProperties": false,
          "properties": {
            "patient_id": {"type": "string"},
            "variable": {"type": "string"},
            "value": {"type": "string"},
            "weight": {"type": "string"}
          }
        },
        "patients": {"$ref": "#/definitions/id_column"},
        "development_patients": {"$ref": "#/definitions/id_column"}
      }
    },
    "layout": {
      "type": "object",
      "description": "long: a row per patient and variable. wide: a column per variable.",
      "additionalProperties": false,
      "properties": {"predictions": {"enum": ["long", "wide"]}, "labels": {"enum": ["long", "wide"]}}
    },
    "variables": {
      "type": "object",
      "description": "The variables to evaluate, by name.",
      "minProperties": 1,
      "expected": "a mapping with one variable or more",
      "additionalProperties": {"$ref": "#/definitions/variable"}
    },
    "strata": {
      "type": "array",
      "description": "Patient columns to stratify by; a list within the list is an intersection.",
      "items": {
        "anyOf": [{"$ref": "#/definitions/stratifier"}, {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/stratifier"}}],
        "expected": "a column, a mapping with a column, or a list of those"
      }
    },
    "baseline": {
      "type": "array",
      "description": "Patient columns to compare between the error groups.",
      "items": {
        "type": ["string", "object"],
        "required": ["column"],
        "additionalProperties": false,
        "properties": {"column": {"type": "string"}, "type": {"enum": ["numeric", "categorical"]}}
      }
    },
    "survival": {
      "type": "object",
      "description": "Follow-up: time and event, or start_date, death_date and last_activity_date.",
      "additionalProperties": false,
      "properties": {
        "time": {"type": "string", "description": "Days of follow-up."},
        "event": {"type": "string", "description": "Whether follow-up ended in the event."},
        "event_values": {
          "type": "object",
          "description": "The values of the event column: {event: [dead], censored: [alive]}.",
          "expected": "a mapping such as {event: [2], censored: [1]}",
          "required": ["event", "censored"],
          "additionalProperties": false,
          "properties": {"event": {"$ref": "#/definitions/values"}, "censored": {"$ref": "#/definitions/values"}}
        },
        "start_date": {"type": "string"},
        "death_date": {"type": "string"},
        "last_activity_date": {"type": "string"},
        "entry_date": {"type": "string", "description": "Delayed entry: patients are at risk after this date."},
        "horizons": {
          "type": "array",
          "description": "Days at which survival is reported.",
          "minItems": 1,
          "items": {"type": "number", "exclusiveMinimum": 0, "expected": "a number of days above 0"}
        }
      }
    },
    "sampling_stratum": {"type": "string", "description": "The patient column that the charts were drawn by."},
    "test_set_is_population": {"$ref": "#/definitions/test_set_is_population"},
    "per_patient": {"$ref": "#/definitions/per_patient"},
    "date_format": {"$ref": "#/definitions/date_format"},
    "baseline_model": {"type": ["string", "integer"], "description": "The model that the others are compared with."},
    "confidence_level": {"type": "number", "minimum": 0.5, "maximum": 0.9999, "expected": "a number from 0.5 to 0.9999, such as 0.95"},
    "seed": {"type": "integer", "minimum": 0, "maximum": 2147483647, "expected": "a whole number from 0 to 2147483647"},
    "python": {"type": "boolean", "description": "false builds the SQL tables alone."},
    "restricted_readers": {"type": "array", "description": "Roles that may read the patient-level tables.", "items": {"type": "string"}},
    "test_set": {
      "type": "object",
      "description": "How to size the test set.",
      "additionalProperties": false,
      "properties": {
        "target_margin": {"$ref": "#/definitions/share"},
        "assumed": {
          "type": "object",
          "additionalProperties": false,
          "properties": {
            "prevalence": {"$ref": "#/definitions/share"},
            "sensitivity": {"$ref": "#/definitions/share"},
            "ppv": {"$ref": "#/definitions/share"}
          }
        }
      }
    },
    "chart_sample": {
      "type": "object",
      "description": "A seeded draw of charts to abstract.",
      "required": ["size"],
      "additionalProperties": false,
      "properties": {
        "size": {"type": "integer", "minimum": 1, "expected": "a whole number above 0"},
        "variable": {"type": "string"},
        "model": {"type": ["string", "integer"]},
        "stratified": {"type": "boolean"}
      }
    },
    "review_queue": {
      "type": "object",
      "description": "How many charts to queue for each variable.",
      "additionalProperties": false,
      "properties": {"disagreements": {"$ref": "#/definitions/count"}, "agreements": {"$ref": "#/definitions/count"}}
    },
    "judge": {"$ref": "#/definitions/judge"},
    "acceptance": {
      "type": "array",
      "description": "Criteria that decide whether the build passes.",
      "items": {
        "type": "object",
        "required": ["variable", "metric"],
        "additionalProperties": false,
        "properties": {
          "name": {"type": "string"},
          "table": {"enum": ["metrics", "stratum_gaps", "fairness", "model_comparisons", "replication"]},
          "variable": {"type": "string"},
          "model": {"type": ["string", "integer"]},
          "metric": {"type": "string"},
          "class_label": {"$ref": "#/definitions/value"},
          "parameter": {"type": "number"},
          "strata": {"type": ["string", "array"], "description": "all, or the names of stratifiers.", "items": {"type": "string"}},
          "stratum": {"$ref": "#/definitions/value"},
          "at_least": {"type": "number"},
          "at_most": {"type": "number"},
          "judge": {"$ref": "#/definitions/judge"}
        }
      }
    }
  },
  "definitions": {
    "relation": {"type": "string", "description": "A model, a seed or source_name.table_name; a file for clinical-eval run."},
    "id_column": {"type": "object", "additionalProperties": false, "properties": {"patient_id": {"type": "string"}}},
    "value": {"type": ["string", "number", "boolean"]},
    "values": {"type": ["array", "string", "number", "boolean"], "minItems": 1, "items": {"$ref": "#/definitions/value"}},
    "parts": {"type": "object", "minProperties": 1, "additionalProperties": {"$ref": "#/definitions/values"}},
    "distances": {"type": "array", "minItems": 1, "items": {"type": "number", "minimum": 0, "expected": "a number, 0 or more"}},
    "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1, "expected": "a number between 0 and 1"},
    "count": {"type": "integer", "minimum": 0, "expected": "a whole number, 0 or more"},
    "judge": {"enum": ["interval", "estimate"]},
    "missing_prediction": {"enum": ["miss", "negative", "exclude"]},
    "per_patient": {"enum": ["latest", "first", "any_positive"], "description": "How repeated predictions become one answer."},
    "date_format": {"type": "string", "description": "How text dates that are not ISO are written, such as %m/%d/%Y."},
    "test_set_is_population": {"type": "boolean", "description": "true: the results describe the abstracted patients alone."},
    "stratifier": {
      "type": ["string", "object"],
      "required": ["column"],
      "additionalProperties": false,
      "properties": {
        "column": {"type": "string"},
        "name": {"type": "string"},
        "cuts": {"type": "array", "minItems": 1, "items": {"type": "number"}},
        "period": {"enum": ["year", "quarter", "month"]},
        "reference": {"$ref": "#/definitions/value"}
      }
    },
    "variable": {
      "type": "object",
      "required": ["type"],
      "additionalProperties": false,
      "properties": {
        "type": {"enum": ["binary", "categorical", "ordinal", "date", "continuous"]},
        "description": {"type": "string"},
        "use_case": {"type": "string"},
        "positive": {"$ref": "#/definitions/values"},
        "negative": {"$ref": "#/definitions/values"},
        "levels": {"type": "array", "minItems": 2, "items": {"$ref": "#/definitions/value"}, "expected": "a list of two levels or more"},
        "threshold": {
          "type": ["number", "object"],
          "description": "A score at or above it is positive; one number, or one per model.",
          "additionalProperties": {"type": "number"}
        },
        "score": {"enum": ["probability", "rank"]},
        "required_sensitivity": {"type": "number", "exclusiveMinimum": 0, "maximum": 1, "expected": "a number above 0, up to 1"},
        "index_date": {"type": "string", "description": "The date variable that starts each source's own clock."},
        "missing_prediction": {
          "anyOf": [
            {"$ref": "#/definitions/missing_prediction"},
            {"type": "object", "additionalProperties": {"$ref": "#/definitions/missing_prediction"}}
          ]
        },
        "unknown_label": {"enum": ["exclude", "negative"]},
        "windows": {"$ref": "#/definitions/distances"},
        "tolerances": {"$ref": "#/definitions/distances"},
        "all_of": {"$ref": "#/definitions/parts"},
        "any_of": {"$ref": "#/definitions/parts"},
        "per_patient": {"$ref": "#/definitions/per_patient"},
        "date_format": {"$ref": "#/definitions/date_format"},
        "test_set_is_population": {"$ref": "#/definitions/test_set_is_population"}
      }
    }
  }
}
{% endset %}
{{ return(fromjson(schema)) }}
{% endmacro %}
