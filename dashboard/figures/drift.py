"""A column's values in training, beside those of some new rows."""

import pandas as pd
import plotly.graph_objects as go

from .. import text
from .style import MUTED, WARNING, styled

LONGEST_LABEL = 20


def drift_chart(bins: pd.DataFrame) -> go.Figure:
    """`bins` has the share of the `training` rows and of the `new` ones in each bin."""
    indices, labels = list(range(len(bins))), [text.plotly(label, LONGEST_LABEL) for label in bins.index]
    hover: dict = {"customdata": labels, "hovertemplate": "%{customdata}: %{y:.1%}"}
    bars = [
        go.Bar(x=indices, y=bins[name], name=name.title(), marker_color=colour, **hover)
        for name, colour in (("training", MUTED), ("new", WARNING))
    ]
    axes = {"xaxis": {"tickvals": indices, "ticktext": labels}, "yaxis": {"tickformat": ".0%", "title": "Rows"}}
    return styled(go.Figure(bars), 170, **axes)
