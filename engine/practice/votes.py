"""Exercises in counting a forest's vote, by majority and by weight."""

import numpy as np
import pandas as pd

from ..models import tally
from .exercise import Exercise, Part, Question

CLASSES = ("A", "B")
CLEAR_LEAD = 0.05
UPSET_SHARE = 0.6  # of the exercises, in which the weights overturn the majority

UNWEIGHTED = "That is with one vote a tree. In a weighted vote, each tree adds its accuracy."


def random_vote_exercise(random: np.random.RandomState) -> Exercise:
    """Draw five, seven or nine trees, with a clear winner by either count."""
    n_trees, is_upset = 5 + 2 * random.randint(3), random.random_sample() < UPSET_SHARE
    while True:
        for_second = random.permutation(n_trees) < n_trees // 2 + random.randint(2)
        per_cents = random.randint(30, 96, n_trees)
        lead = (per_cents[for_second].sum() - per_cents[~for_second].sum()) / 100
        if abs(lead) >= CLEAR_LEAD and ((lead > 0) != (for_second.mean() > 0.5)) == is_upset:
            return vote_exercise(pd.Series(np.take(CLASSES, for_second.astype(int))), pd.Series(per_cents / 100))


def vote_exercise(votes: pd.Series, accuracies: pd.Series) -> Exercise:
    """Return questions on each class's weighted total, and on the winners of majority and performance voting."""
    counts, totals = tally(votes), tally(votes, accuracies)
    classes, by_majority, by_weight = tuple(totals.index), counts.idxmax(), totals.idxmax()
    questions = []
    for name in classes:
        own = accuracies[votes == name]
        working = f"{' + '.join(f'{accuracy:.2f}' for accuracy in own)} = {totals[name]:.2f}"
        slips = {UNWEIGHTED: len(own), "That is the mean of their accuracies. Add them up instead.": own.mean()}
        questions.append(Question("", f"Weighted total for {name}", "figure", totals[name], working, slips))
    weighted_slips = {
        UNWEIGHTED: by_majority,
        "That is the best tree's vote. Every tree adds its accuracy to its class.": votes[accuracies.idxmax()],
    }
    majority_slips = {"That is the weighted vote's winner. A majority gives every tree one vote.": by_weight}
    working = f"{by_weight}, with {totals.max():.2f} of {totals.sum():.2f}"
    questions.append(Question("", "Winner of the weighted vote", "name", by_weight, working, weighted_slips, classes))
    working = f"{by_majority}, with {counts.max()} of {counts.sum()} trees"
    questions.append(Question("", "Winner by majority", "name", by_majority, working, majority_slips, classes))

    table = pd.DataFrame({"Accuracy": accuracies.map("{:.2f}".format), "Vote": votes})
    table = table.set_axis(pd.RangeIndex(1, len(table) + 1, name="Tree"))
    task = "These trees vote on one row. In the weighted vote, a tree's weight is its accuracy."
    return Exercise(task, table, (Part("The vote", "The vote", table.index, tuple(questions)),))
