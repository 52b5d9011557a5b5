"""The bootstrap as a grid of rows by trees. Each cell has its count, so colour is not the only guide."""

import numpy as np
import plotly.graph_objects as go

from .style import styled

OUT_OF_BAG, DRAWN_ONCE, DRAWN_OFTEN = "#f5b062", "#e3eeec", "#8cc7bd"
INK = "#1c2422"
ROW_HEIGHT = 16


def bootstrap_grid(counts: np.ndarray, row_numbers: list[int]) -> go.Figure:
    """`counts` is rows by trees: how often the tree drew the row."""
    n_rows, n_trees = counts.shape
    grid = go.Heatmap(
        z=np.minimum(counts, 2).tolist(),
        x=list(range(1, n_trees + 1)),
        text=counts.tolist(),
        customdata=[[number] * n_trees for number in row_numbers],
        texttemplate="%{text}",
        textfont={"color": INK, "size": 11},
        hovertemplate="Row %{customdata}, tree %{x}: drawn %{text}×<extra></extra>",
        colorscale=[[0, OUT_OF_BAG], [0.5, DRAWN_ONCE], [1, DRAWN_OFTEN]],
        zmin=0,
        zmax=2,
        xgap=2,
        ygap=2,
        showscale=False,
    )
    figure = go.Figure(grid).update_xaxes(title={"text": "Tree", "standoff": 4}, side="top", dtick=1, tickangle=0)
    figure.update_yaxes(
        title_text="Row", tickvals=list(range(n_rows)), ticktext=row_numbers, autorange="reversed", showgrid=False
    )
    return styled(figure, 50 + ROW_HEIGHT * n_rows)
