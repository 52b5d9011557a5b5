from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.trees import Cutoff, read_cutoff, winners

CLASSES = np.array(["No", "Yes"], dtype=object)


@given(st.lists(st.integers(0, 5), min_size=2, max_size=4).filter(any), st.integers(0, 3), st.integers(0, 10))
def test_the_rule_agrees_with_exact_fractions(votes, place, tenths):
    place %= len(votes)
    best_other = max((other for other in range(len(votes)) if other != place), key=votes.__getitem__)
    expected = place if Fraction(votes[place], sum(votes)) >= Fraction(tenths, 10) else best_other
    totals = np.array([votes])
    for given_as in (totals, totals * 0.1, totals / sum(votes)):
        assert winners(given_as, Cutoff(place, tenths / 10)).tolist() == [expected]
        assert winners(given_as).tolist() == [votes.index(max(votes))]


@pytest.mark.parametrize("option", [0.25, {}, {"No": 0.5, "Yes": 0.5}, {"yes": 0.5}, {"Yes": 25}, {"Yes": np.nan}])
def test_a_bad_cutoff_is_refused(option):
    with pytest.raises(InputError, match=r"cut-?off"):
        read_cutoff(option, CLASSES)
