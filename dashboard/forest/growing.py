"""What the page shows while the forest grows: the accuracy of the trees so far."""

import streamlit as st

from engine.metrics import baseline_of
from engine.rendering import baseline_sentence
from engine.wording import counted

from .. import text
from ..background import growing_job
from ..figures.style import CONFIG
from ..figures.voting import running_curve
from ..state import Workspace

REDRAW_SECONDS = 2  # drawing the chart takes time from the fit, when the browser is on the same machine


@st.fragment(run_every=REDRAW_SECONDS)
def growing_preview(workspace: Workspace) -> None:
    job, rows_name = growing_job(workspace), workspace.dataset.scored.name
    running = job.preview if job and not job.cancelled else None
    if running is None or not (accuracies := list(running.accuracies)):
        return
    baseline = baseline_of(running.y)
    st.container(key="preview").markdown(
        f"So far, a majority vote of {counted(len(accuracies), 'tree')} gets **{accuracies[-1]:.1%}** of "
        f"{counted(len(running.y), f'sampled {rows_name} row')} right. "
        + text.markdown(baseline_sentence(accuracies[-1], baseline))
    )
    figure = running_curve(accuracies, workspace.forest_settings.n_estimators, baseline.accuracy)
    st.plotly_chart(figure, key="growing", config=CONFIG, alt="Majority voting's accuracy as the trees arrive")
