"""How a numeric target's values are spread."""

import numpy as np
import plotly.graph_objects as go

from engine.preparation import Histogram
from engine.wording import counted

from .. import text
from .style import ACCENT, styled, unit_axis


def histogram_chart(histogram: Histogram) -> go.Figure:
    quantity, starts, ends = histogram.quantity, histogram.edges[:-1], histogram.edges[1:]
    spans = [
        quantity.text(start + 0.5) if histogram.is_by_value else f"{quantity.text(start)} to {quantity.text(end)}"
        for start, end in zip(np.maximum(starts, quantity.low - 0.5 * histogram.is_by_value), ends, strict=True)
    ]
    hovers = [
        f"<b>{text.plotly(span)}</b><br>{counted(n, 'row')}" for span, n in zip(spans, histogram.counts, strict=True)
    ]
    bars = go.Bar(x=(starts + ends) / 2, y=histogram.counts, marker_color=ACCENT, hovertext=hovers, hoverinfo="text")
    return styled(go.Figure(bars), 150, xaxis=unit_axis(quantity), yaxis_title="Rows", bargap=0.08)
