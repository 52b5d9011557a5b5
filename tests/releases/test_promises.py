"""What the docs of any release have shown keeps working. At each release, add its new names to documented.json.

A call there has the arguments that may be given in order, and then those that are keywords only.
"""

import inspect
import json
from functools import reduce
from pathlib import Path

import pytest

import engine
from dashboard.cli import main

DOCUMENTED = json.loads((Path(__file__).parent / "documented.json").read_text("utf-8"))


@pytest.mark.parametrize("name", DOCUMENTED["calls"])
def test_every_documented_call_still_binds(name):
    member, (positional, keywords) = reduce(getattr, name.split("."), engine), DOCUMENTED["calls"][name]
    if positional or keywords:
        signature = inspect.signature(member)
        positional = ["self", *positional] if "self" in signature.parameters else positional
        bound = signature.bind(*positional, **dict(zip(keywords, keywords, strict=True))).arguments
        assert all(bound[each] == each for each in positional)


@pytest.mark.parametrize("command", DOCUMENTED["flags"])
def test_every_flag_still_takes_its_values(command):
    params = main.commands[command].params
    today = {flag: getattr(each.type, "choices", ()) for each in params for flag in each.opts + each.secondary_opts}
    for flag, choices in DOCUMENTED["flags"][command].items():
        assert set(choices) <= set(today[flag]), flag
