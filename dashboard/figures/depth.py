"""Accuracy against depth."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from engine.preparation import Role

from .style import ACCENT, MUTED, styled


def depth_figure(accuracies: Mapping[str, np.ndarray]) -> go.Figure:
    """A line for each named set of rows, from depth 0."""
    figure = go.Figure(
        [
            go.Scatter(
                y=accuracy,
                name=f"{rows.capitalize()} rows",
                mode="lines+markers",
                line={"color": MUTED, "dash": "dot"} if rows == Role.TRAINING else {"color": ACCENT},
                hovertemplate="%{y:.1%}",
            )
            for rows, accuracy in accuracies.items()
        ]
    )
    n_depths = max(map(len, accuracies.values()))
    return styled(
        figure,
        showlegend=True,
        hovermode="x unified",
        xaxis={"title": "Greatest depth", "dtick": 1 if n_depths < 12 else None},
        yaxis={"title": "Accuracy", "tickformat": ".1~%"},
    )
