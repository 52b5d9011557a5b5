import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine import ForestClassifier, InputError

CHECKOUT = Path(__file__).parents[1]


def test_a_rule_added_to_the_registry_alone_reaches_flags_files_links_menus_and_charts(tmp_path):
    command, environment = [sys.executable, "-m", "tests.one_more_rule"], os.environ | {"PYTHONPATH": str(CHECKOUT)}
    outcome = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr


def test_an_unknown_rule_is_an_error_wherever_it_is_named():
    X = [[0], [1]]
    forest = ForestClassifier(2).fit(X, [0, 1])
    for ask in (forest.tree_weights, lambda rule: forest.predict(X, rule), lambda rule: forest.predict_proba(X, rule)):
        with pytest.raises(InputError, match="voting must be one of"):
            ask("entropic")
