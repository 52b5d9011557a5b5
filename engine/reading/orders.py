"""A made-up table of orders whose values have known causes, so that estimates, ranges and reasons can be checked."""

import numpy as np
import pandas as pd

N_ORDERS, N_CUSTOMERS = 3_000, 500
SEED = 11
FIRST_DAY, N_DAYS = np.datetime64("2022-01-01"), 3 * 365
# Standard deviations, in dollars: of what a customer adds to every order, and of each order's own noise.
HABIT = 15
NOISE = {"Home": 10, "Shop": 25, "Wholesale": 60}


def order_causes(orders: pd.DataFrame) -> pd.DataFrame:
    """What each true cause adds to each order's value, in dollars. No other column has any effect."""
    return pd.DataFrame(
        {
            "every order": 100.0,
            "items": 20.0 * orders["items"],
            "shop": 60.0 * (orders["segment"] == "Shop"),
            "wholesale": 200.0 * (orders["segment"] == "Wholesale"),
            "November or December": 50.0 * (orders["ordered"].dt.month >= 11),
            "coupon": -30.0 * (orders["coupon"] == "Yes"),
        }
    )


def orders_table() -> pd.DataFrame:
    """The orders by date. Each value is its causes, its customer's habit and noise that depends on the segment."""
    # Unlike a Generator, a RandomState gives the same numbers in every version of numpy.
    random, n = np.random.RandomState(SEED), N_ORDERS
    customers = random.randint(N_CUSTOMERS, size=n)
    segments = random.choice(list(NOISE), N_CUSTOMERS, p=[0.5, 0.3, 0.2])[customers]
    orders = pd.DataFrame(
        {
            "order_id": [f"R{number}" for number in range(50_001, 50_001 + n)],
            "customer_id": pd.Categorical([f"C{101 + number}" for number in customers]),
            "ordered": (FIRST_DAY + np.sort(random.randint(N_DAYS, size=n))).astype("M8[s]"),
            "segment": pd.Categorical(segments),
            "items": 1 + random.binomial(11, 0.3, n).astype("int64"),
            "coupon": pd.Categorical(random.choice(["No", "Yes"], n, p=[0.7, 0.3])),
            "region": pd.Categorical(random.choice(["East", "North", "South", "West"], N_CUSTOMERS)[customers]),
            "channel": pd.Categorical(random.choice(["App", "Phone", "Web"], n)),
        }
    )
    habits = random.normal(0, HABIT, N_CUSTOMERS)[customers]
    noise = random.normal(0, [NOISE[segment] for segment in segments])
    return orders.assign(order_value=(order_causes(orders).sum(axis=1) + habits + noise).round(2))
