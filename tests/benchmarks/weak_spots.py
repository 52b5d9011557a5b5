"""How often a planted weak spot is found, and how often noise shows a weak spot or a gap between groups."""

import numpy as np
import pandas as pd

from engine.evaluation import Outcomes, breakdown, weak_spots
from engine.metrics import Residuals
from engine.targets import Quantity

RUNS = 100


def class_errors(random, in_spot):
    """Wrong on 15% of the rows, and on 45% in the spot."""
    actual = random.random(len(in_spot)) < 0.3
    return Outcomes.of_answers(actual, actual ^ (random.random(len(in_spot)) < 0.15 + 0.3 * in_spot), 1, True)


def number_errors(random, in_spot):
    """Errors with long tails, and 2.5 times as large in the spot."""
    actual = random.standard_t(4, len(in_spot)) * (1 + 1.5 * in_spot)
    return Outcomes.of_residuals(Residuals.of(actual, np.zeros(len(actual))), Quantity.of(actual))


def one_run(errors, n_rows, seed):
    """The spot is a tenth of the rows. It counts as found if most of the first rule's rows are in it."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.random((n_rows, 7))).add_prefix("x")
    X = X.assign(**{f"kind{number}": random.choice(list("abcd"), n_rows) for number in range(3)})
    in_spot = ((X["kind0"] == "a") & (X["x0"] > 0.6)).to_numpy()
    planted, noise = weak_spots(errors(random, in_spot), X), errors(random, np.zeros(n_rows))
    return {
        "planted spot found": len(planted.table) > 0 and in_spot[planted.rows_in(planted.table.index[0])].mean() > 0.5,
        "spot in noise": len(weak_spots(noise, X).table) > 0,
        "gap in noise": breakdown(noise, X["kind0"]).gap is not None,
    }


def main():
    counts = {
        (errors.__name__, n_rows): pd.DataFrame(one_run(errors, n_rows, seed) for seed in range(RUNS)).sum()
        for errors in (class_errors, number_errors)
        for n_rows in (500, 2000)
    }
    print(f"Of {RUNS} runs:\n{pd.DataFrame(counts).T}")


if __name__ == "__main__":
    main()
