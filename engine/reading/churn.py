"""A made-up table of customers whose true reasons for leaving are known, so that explanations can be checked."""

import numpy as np
import pandas as pd

N_CUSTOMERS = 4_000
SEED = 7


def churn_log_odds(customers: pd.DataFrame) -> pd.DataFrame:
    """What each true cause adds to each customer's log-odds of leaving. No other column has any effect."""
    is_monthly = customers["contract"] == "Monthly"
    return pd.DataFrame(
        {
            "everyone": -4.2,
            "monthly contract": 2.0 * is_monthly,
            "first half year": 1.8 * (customers["tenure_months"] <= 6),
            "three or more support calls": 2.4 * (customers["support_calls"] >= 3),
            "high charge on a monthly contract": 2.0 * (is_monthly & (customers["monthly_charge"] > 70)),
            "automatic payment": -1.0 * (customers["payment"] == "Automatic"),
        }
    )


def churn_table() -> pd.DataFrame:
    """The customers, each with `churn` drawn from the log-odds above."""
    # Unlike a Generator, a RandomState gives the same numbers in every version of numpy.
    random, n = np.random.RandomState(SEED), N_CUSTOMERS

    def categories(shares: dict[str, float]) -> pd.Categorical:
        return pd.Categorical(random.choice(list(shares), n, p=list(shares.values())))

    customers = pd.DataFrame(
        {
            "customer_id": [f"C{number}" for number in range(10_001, 10_001 + n)],
            "contract": categories({"Monthly": 0.5, "One year": 0.3, "Two years": 0.2}),
            "tenure_months": np.ceil(72 * random.beta(0.8, 1.6, n)).astype("int64"),
            "monthly_charge": np.round(20 + 100 * random.beta(2, 2.5, n), 2),
            "support_calls": random.negative_binomial(2, 0.6, n).astype("int64"),
            "payment": categories({"Automatic": 0.45, "Card": 0.35, "Invoice": 0.2}),
            "region": categories({"East": 0.25, "North": 0.25, "South": 0.3, "West": 0.2}),
            "age": np.where(random.rand(n) < 0.03, np.nan, np.round(random.triangular(18, 38, 85, n))),
            "newsletter": categories({"No": 0.6, "Yes": 0.4}),
        }
    )
    leaves = random.rand(n) < 1 / (1 + np.exp(-churn_log_odds(customers).sum(axis=1)))
    return customers.assign(churn=pd.Categorical(np.where(leaves, "Yes", "No")))
