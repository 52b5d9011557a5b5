"""Every voting rule in a table, with the verdict, and what tuning tried."""

import math
from dataclasses import replace

import pandas as pd
import streamlit as st

from engine.evaluation import changes_text, compare_rules
from engine.forests import SMOOTHINGS
from engine.models import FittedModel
from engine.rendering import ratio_text
from engine.voting import MAJORITY, VOTING_RULES
from engine.wording import counted, listed

from .. import text
from ..selected_model import SelectedModel
from .results import RuleResults
from .scoreboard import likely_range


def rules_panel(shown: SelectedModel, results: RuleResults) -> None:
    in_use = shown.choices.voting.value
    balanced = shown.memo_for_every_rule("balanced", results.votes.balanced_accuracy)
    lines = {
        f"**{rule.title}**{' :green-badge[in use]' * (name == in_use)}": {
            "Right": f"**{results.comparison.scores.loc[name, 'accuracy']:.1%}**",
            "Likely on new rows (95% interval)": likely_range(results, name),
            "If classes count equally (balanced accuracy)": f"{balanced[name]:.1%}",
            "Against majority voting": "" if rule is MAJORITY else _changes(results, name),
        }
        for name, rule in VOTING_RULES.items()
    }
    st.table(pd.DataFrame.from_dict(lines, orient="index"), border="horizontal")
    baseline = results.baseline.sentence(results.comparison.scores.loc[in_use, "accuracy"])
    verdict = shown.memo("verdict", lambda: compare_rules(replace(results.votes, in_use=in_use)).verdict)
    st.markdown(f"{text.markdown(baseline)} {verdict}")
    st.markdown("\n".join(f"- **{rule.title}.** {rule.meaning}" for rule in VOTING_RULES.values()))
    if not results.scored.is_out_of_bag:
        _out_of_bag_note(shown.model)
    _tuning_note(shown.model)


def _changes(results: RuleResults, rule: str) -> str:
    score = results.comparison.scores.loc[rule]
    changes = changes_text(int(score["fixed"]), int(score["broken"]))
    return changes.capitalize() if score["changed"] else "The same answers"


def _out_of_bag_note(forest: FittedModel) -> None:
    """Under a split by time, out-of-bag rows flatter."""
    out_of_bag = forest.forest.out_of_bag
    if math.isnan(out_of_bag.score) or forest.split.kind == "time":
        return
    note = (
        "As a second check, each training row was put to a majority vote of the trees that never drew it: "
        f"**{out_of_bag.score:.1%}** were right (out-of-bag accuracy)"
    )
    if out_of_bag.n_left_out:
        note += f", without {counted(out_of_bag.n_left_out, 'row')} that every tree drew"
    st.caption(f"{note}{', before the cut-off' if forest.target.cutoff_option else ''}.")


def _tuning_note(forest: FittedModel) -> None:
    """For a forest that was tuned here, each candidate's score and the choice."""
    if (tried := forest.forest.tuning) is None:
        return
    candidates = listed(
        f"{n:,} ({accuracy:.1%} right, error {ratio_text(brier)})"
        for n, accuracy, brier in tried[["accuracy", "brier"]].itertuples()
    )
    st.caption(
        f"Tuning tried {candidates} columns a split, and kept **{forest.tree.growth.n_drawn:,}**. "
        f"Of smoothings from {SMOOTHINGS[0]:g} to {SMOOTHINGS[-1]:g}, it kept **{forest.forest.smoothing.value:g}**.",
        help="Each is a trial forest, scored on training rows that its voting trees never saw. The error is the Brier "
        "score: how far the predicted shares lie from the truth, squared. The lowest error wins, unless it is right "
        "less often than the first.",
    )
