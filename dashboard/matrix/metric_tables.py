"""The names, definitions and formats of the metrics, and tables of them."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine.rendering import ratio_text

from ..components.tables import compact_table

METRICS = {
    "tp": ("TP", "True positives: rows of the class that were predicted as it."),
    "tn": ("TN", "True negatives: other rows that were not predicted as the class."),
    "fp": ("FP", "False positives: other rows that were predicted as the class."),
    "fn": ("FN", "False negatives: rows of the class that were predicted as another."),
    "precision": ("Precision", "Of the rows predicted as the class, the share that belong to it."),
    "recall": ("Recall", "Of the rows of the class, the share that were found."),
    "specificity": ("Specificity", "Of the other rows, the share that were not predicted as the class."),
    "f1": ("F1", "The harmonic mean of precision and recall."),
    "support": ("Rows", "How many rows belong to the class."),
    "accuracy": ("Accuracy", "The share of all rows that were predicted rightly."),
    "balanced_accuracy": ("Balanced accuracy", "The mean of the classes' recalls, so a rare class counts as much."),
    "macro_f1": ("Macro F1", "The plain mean of the classes' F1."),
    "weighted_f1": ("Weighted F1", "The mean of the classes' F1, weighted by their rows."),
    "kappa": ("Kappa", "Cohen's agreement beyond chance: 1 is perfect, 0 is no better than guessing."),
    "mcc": ("MCC", "The Matthews correlation of actual and predicted: 1 is perfect, 0 is guessing."),
    "auc": ("AUC", "The chance that a row of the class of interest gets a higher share than another: 0.5 is guessing."),
    "average_precision": ("Average precision", "The class of interest's precision, averaged over all cut-offs."),
    "top_tenth_lift": ("Top-tenth lift", "How many times commoner that class is in the tenth with the highest shares."),
    "brier": ("Brier", "The mean squared error of that class's share: lower is better."),
}
UNDEFINED = ratio_text(np.nan)
UNDEFINED_WIDTH = 76


def decimal(value: float) -> str:
    return ratio_text(value).replace("-", "−")


def metric_table(metrics: pd.DataFrame, first_column: str, alt: str, most_rows: int) -> None:
    columns: dict[str, Any] = {"_index": st.column_config.TextColumn(first_column)}
    for name in metrics:
        label, definition = METRICS[name]
        digits = "%.4f" if metrics[name].dtype.kind == "f" else "%,d"
        # A column is sized to its numbers alone, which would clip the word.
        width = UNDEFINED_WIDTH if metrics[name].hasnans else None
        columns[name] = st.column_config.NumberColumn(label, help=definition, format=digits, width=width)
    compact_table(metrics.rename(index=str), most_rows=most_rows, column_config=columns, placeholder=UNDEFINED, alt=alt)
