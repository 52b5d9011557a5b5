"""Accuracy or error against depth."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from engine.preparation import Role
from engine.rendering import WORDS
from engine.targets import Target

from .. import text
from .style import ACCENT, MUTED, score_axis, styled


def depth_figure(scores: Mapping[str, np.ndarray], target: Target) -> go.Figure:
    """A line for each named set of rows, from depth 0."""
    figure = go.Figure(
        [
            go.Scatter(
                y=by_depth,
                name=f"{rows.capitalize()} rows",
                mode="lines+markers",
                line={"color": MUTED, "dash": "dot"} if rows == Role.TRAINING else {"color": ACCENT},
                text=[text.plotly(target.score_text(score)) for score in by_depth],
                hovertemplate="%{text}",
            )
            for rows, by_depth in scores.items()
        ]
    )
    n_depths = max(map(len, scores.values()))
    name = WORDS[target.kind].score_name
    return styled(
        figure,
        showlegend=True,
        hovermode="x unified",
        xaxis={"title": "Greatest depth", "dtick": 1 if n_depths < 12 else None},
        yaxis={"title": name[0].upper() + name[1:], **score_axis(target)},
    )
