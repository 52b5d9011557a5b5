"""What a release promises, as plain data. Run in a release's checkout, it prints that release's snapshot."""

import hashlib
import inspect
import json

import numpy as np
import pandas as pd

import engine
from dashboard.cli import main

TREES = [
    {},
    {"criterion": "gini", "categorical_split": "binary"},
    {"criterion": "gain_ratio", "min_samples_leaf": 5},
    {"prune_confidence": 0.25, "class_weight": "balanced"},
]
FORESTS = [
    {"random_state": 0},
    {"random_state": 1, "criterion": "gini", "max_bins": None, "weight_power": 4},
    {"random_state": 2, "categorical_split": "multiway", "class_weight": "balanced", "shuffled_share": 0.3},
]
RULES = ("majority", "performance", "entropy", "soft")
NODE_COLUMNS = ["parent", "branch", "feature", "n_rows", "prediction", "stop_reason"]


def table(seed, n_rows, n_categories):
    random = np.random.RandomState(seed)
    X = pd.DataFrame(
        {
            "length": random.normal(size=n_rows).round(3),
            "age": np.where(random.rand(n_rows) < 0.1, np.nan, random.randint(18, 80, n_rows)),
            "colour": random.choice(["red", "green", "blue", None], n_rows),
            "shop": [f"shop {number}" for number in random.randint(n_categories, size=n_rows)],
            "member": random.rand(n_rows) < 0.4,
        }
    )
    score = X["length"] + (X["colour"] == "red") + (X["age"] > 50) - X["member"] + random.normal(0, 0.6, n_rows)
    return X, np.array(["low", "middle", "high"])[np.digitize(score, [-0.3, 0.9])]


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def answers(model, X, **rule):
    """Shares are summed with a weight a cell, so that any change shows and rounding in the last place does not."""
    shares = model.predict_proba(X, **rule)
    weighted = (shares * np.random.RandomState(0).rand(*shares.shape)).sum()
    return [digest(" ".join(model.predict(X, **rule))), round(float(weighted), 4)]


def _as_released():
    """The options under which a forest has the defaults of releases that lacked them."""
    return {"category_penalty": 0} if "category_penalty" in engine.ForestClassifier().get_params() else {}


def results():
    (X, y), (new, _) = table(0, 600, 40), table(1, 300, 45)
    found = {}
    for options in TREES:
        tree = engine.ID3Classifier(**options).fit(X, y)
        found[f"tree {options}"] = [digest(tree.nodes()[NODE_COLUMNS].to_csv(lineterminator="\n")), answers(tree, new)]
    for options in FORESTS:
        forest = engine.ForestClassifier(10, **options, **_as_released()).fit(X, y)
        nodes = "".join(tree.nodes()[NODE_COLUMNS].to_csv(lineterminator="\n") for tree in forest.estimators_)
        by_rule = [answers(forest, new, voting=rule) for rule in RULES]
        found[f"forest {options}"] = [digest(nodes), round(forest.oob_score_, 9), *by_rule]
    return found


def signatures():
    """Each public function's and method's parameters, as name, kind and default. A property has none."""
    members = {name: getattr(engine, name) for name in engine.__all__ if name != "InputError"}
    for name, owner in list(members.items()):
        if inspect.isclass(owner):
            own = {key for base in owner.__mro__ if base.__module__.startswith("engine") for key in vars(base)}
            members |= {f"{name}.{key}": getattr(owner, key) for key in sorted(own) if not key.startswith("_")}
    return {
        name: [
            [each.name, each.kind.name, repr(each.default)] for each in inspect.signature(member).parameters.values()
        ]
        if callable(member) and ".set_" not in name
        else []
        for name, member in members.items()
    }


def flags():
    """Each command's options and arguments, with the values that they list."""
    return {
        name: {flag: list(getattr(each.type, "choices", ())) for each in command.params for flag in each.opts}
        for name, command in main.commands.items()
    }


if __name__ == "__main__":
    print(json.dumps({"signatures": signatures(), "flags": flags(), "results": results()}))
