"""A program written against a release keeps working, and gets the same trees and answers."""

import json
from pathlib import Path

import pytest

from tests.releases import snapshot

RELEASES = {path.stem: json.loads(path.read_text()) for path in Path(__file__).parent.glob("*.json")}
REQUIRED = "<class 'inspect._empty'>"


@pytest.fixture(params=sorted(RELEASES))
def release(request):
    return RELEASES[request.param]


def test_every_call_that_worked_still_does(release):
    today = snapshot.signatures()
    for name, parameters in release["signatures"].items():
        positional = [each for each in parameters if each[1] != "KEYWORD_ONLY"]
        assert [each for each in today[name] if each[1] != "KEYWORD_ONLY"] == positional, name
        assert all(each in today[name] for each in parameters), name
        assert all(each[2] != REQUIRED for each in today[name] if each not in parameters), name


def test_every_flag_still_takes_its_values(release):
    today = snapshot.flags()
    for command, flags in release["flags"].items():
        for flag, choices in flags.items():
            assert set(choices) <= set(today[command][flag]), (command, flag)


def test_the_same_seeds_give_the_same_trees_and_answers(release):
    assert snapshot.results() == release["results"]
