"""Builds the three inputs from many small cases, each a variable with patients of its own."""

import pandas as pd

NO_ROW = object()


class Cases:
    def __init__(self):
        self.variables = {}
        self.predictions = []
        self.labels = []
        self.patients = []

    def add(self, name, settings, labels, answers, weights=None, scores=None, **patient_columns):
        """`answers` and `scores` are a list for the one model `m`, or a list for each model."""
        self.variables[name] = {"type": settings} if isinstance(settings, str) else settings
        ids = [f"id-{len(self.patients) + number}" for number in range(len(labels))]
        answers = answers if isinstance(answers, dict) else {"m": answers}
        scores = scores if isinstance(scores, dict) else {"m": scores}
        for number, patient_id in enumerate(ids):
            self.patients.append(
                {"patient_id": patient_id, **{k: v[number] for k, v in patient_columns.items()}}
            )
            if labels[number] is not NO_ROW:
                weight = None if weights is None else weights[number]
                self.labels.append((patient_id, name, _text(labels[number]), weight))
            for model, values in answers.items():
                if values[number] is not NO_ROW:
                    score = None if scores.get(model) is None else scores[model][number]
                    self.predictions.append((patient_id, name, model, _text(values[number]), score))
        return ids

    def inputs(self):
        return {
            "predictions": pd.DataFrame(
                self.predictions, columns=["patient_id", "variable", "model", "value", "score"]
            ),
            "labels": pd.DataFrame(self.labels, columns=["patient_id", "variable", "value", "weight"]),
            "patients": pd.DataFrame(self.patients),
        }


def _text(value):
    return None if value is None else str(value)


def cells(*counts):
    """Labels and answers from (count, label, answer) triples."""
    rows = [(label, answer) for count, label, answer in counts for _ in range(count)]
    return [label for label, _ in rows], [answer for _, answer in rows]
