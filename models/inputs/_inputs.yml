models:
  - name: stg_clinical_eval__predictions
    description: One row per row of the predictions input, in long form, with its columns typed.

  - name: stg_clinical_eval__labels
    description: One row per row of the labels input, in long form, with its columns typed.

  - name: stg_clinical_eval__patients
    description: One row per row of the patients input, with the columns that the study names typed, and its profile.

  - name: int_clinical_eval__development_patients
    description: One row per patient used in model development.

  - name: int_clinical_eval__patients
    description: One row per patient of the patients input, with profile, follow-up and baseline values.

  - name: int_clinical_eval__profile_strata
    description: One row per profile (a combination of strata) and stratifier. Stratum 0 is overall.

  - name: int_clinical_eval__strata
    description: One row per stratum.

  - name: int_clinical_eval__written_values
    description: One row per distinct spelling of variable, model and value in the predictions and labels.

  - name: int_clinical_eval__classes
    description: >-
      One row per class of a binary, categorical or ordinal variable. Binary classes are 1 and 0; levels count
      from 1.

  - name: int_clinical_eval__pairs
    description: One row per variable and model that is evaluated, with the settings that apply to it.

  - name: int_clinical_eval__readings
    description: One row per distinct spelling, with the class or number that it stands for.

  - name: int_clinical_eval__parts
    description: One row per class that satisfies a part of a derived variable.

  - name: int_clinical_eval__answers
    description: One row per prediction row of a study variable, with its class after any threshold; -1 is no answer.

  - name: int_clinical_eval__repeated_answers
    description: One row per patient and pair with several prediction rows, holding the answer that stands.

  - name: int_clinical_eval__labels
    description: One row per abstracted patient and variable, derived ones too, with its weight. Class -1 is unknown.

  - name: int_clinical_eval__patient_rows
    description: >-
      One row per patient and pair, for the test set and the predicted population together. reference_class is
      null when the chart was not abstracted and -1 when it is unknown; predicted_class is -1 for no answer. A
      date or a number is class 1, and no event is class 0.

  - name: int_clinical_eval__profile_cells
    description: Counts of patient rows by pair, profile and classes.
