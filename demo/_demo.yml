version: 2

models:
  - name: clinical_eval_demo__truth
    description: One row per simulated patient, with the facts that the readers try to recover.
  - name: clinical_eval_demo__patients
    description: One row per simulated patient, with baseline characteristics and follow-up.
  - name: clinical_eval_demo__labels
    description: One row per variable for each of the 2,000 simulated patients whose charts were abstracted.
  - name: clinical_eval_demo__predictions
    description: >-
      One row per simulated patient, variable and reader. The two models read every chart; the second
      abstractor reads 600 of the abstracted ones.
