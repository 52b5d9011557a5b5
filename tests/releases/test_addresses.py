"""Each released address still leads to the same thing. This file also passes in the release's own checkout."""

import json
import re
import sys
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

import dashboard

ENTRY_POINT = Path(dashboard.__file__).with_name("app.py")
FOREST = "sample=tic_tac_toe&forest.n_estimators=7&forest.random_state=2"

# An address, and a pattern that only its own view shows.
ADDRESSES = {
    "/?sample=play_football&step=4": "Humidity gains 0.9710 bits",
    "/?sample=identifier&tree.criterion=gain_ratio": "Day has a gain ratio",
    "/?sample=iris&guess=True": "Which column",
    '/?sample=play_football&edits=[[0,"Wind",null]]': "Your choice: Wind gains 0.0481",
    "/?sample=play_football&step=2&below=Rows at this node": "4 training rows",
    "/?sample=play_football&below=Worksheet": "LaTeX",
    f"/?{FOREST}&forest_tree=2": r"Tree 3 of the forest\.\*\* Its 622 rows",
    "/data?sample=iris&data.test_share=0.4&data.validation_share=0": "90.. training · ..60.. test",
    "/explore?sample=play_football&node=3&root=3&levels=1": "If.. Outlook = Sunny",
    "/explore?sample=play_football&row=6": "Row 6 reaches node 4",
    "/explore?sample=play_football&about=Rules": "Outlook = Rain and Wind = Strong",
    "/explore?sample=tic_tac_toe&about=Overfitting and pruning&tree.prune_confidence=0.1": "confidence of 0.1 removed",
    f"/forest?{FOREST}&panel=Weights&weights.power=4&weights.rows=out-of-bag": "from 0.315 to 0.609",
    f"/forest?{FOREST}&panel=Number of trees": "[Aa]ccuracy.{0,30} number of trees",
    f"/forest?{FOREST}&panel=Shuffled labels": "Share of .*shuffled",
    f"/forest?{FOREST}&panel=Cross-validation": "Cross-validate",
    f"/forest?{FOREST}&panel=Sandbox": "Performance voting says A",
    f"/forest?{FOREST}&voted_row=5&voting=soft": '"customdata": ..3., .4., .6., .0.',
    "/matrix?sample=iris&tree.max_depth=1&cells=row": '"0.0%", "100.0%", "0.0%", "0.0%", "100.0%"',
    f"/matrix?{FOREST}&matrix=forest&voting=entropy&rows=validation": '"38", "12", "1", "93"',
    f"/matrix?{FOREST}&matrix=forest&versus=tree": '(?s)"57", "9", "5", "121".*"54", "12", "9", "117"',
    f"/matrix?{FOREST}&matrix=forest&tab=Curves&class=0&threshold=0.2": '"65", "1", "34", "92"',
    "/matrix?sample=iris&tab=One class&class=2": r"TP 8\] ..virginica",
    "/matrix?sample=iris&matrix=counts&tab=Worst confusions": "Samoyed",
    "/matrix?sample=iris&matrix=labels": "actual labels",
    "/predict?sample=iris&task=file": "Rows to predict",
    "/predict?sample=iris&task=export": "ID3Classifier",
}


def shown(address):
    """Return all that the page at an address sends to the browser, as text, once its work is done."""
    parts = urlsplit(address)
    at = AppTest.from_file(str(ENTRY_POINT), default_timeout=120)
    at.query_params.update(parse_qsl(parts.query))
    at.switch_page(f"views/{parts.path.strip('/') or 'grow'}.py").run()
    while any("cancel " in (button.key or "") for button in at.button):
        time.sleep(0.1)
        at.run()
    assert not at.exception and not at.error
    tables = [table.value.to_csv() for table in at.dataframe]
    charts = [json.dumps(json.loads(chart.proto.spec)["data"]) for chart in at.get("plotly_chart")]
    return "\n".join([*(str(getattr(each, "proto", "")) for each in at.main), *tables, *charts])


@pytest.mark.parametrize("address", ADDRESSES)
def test_it_leads_where_it_did(address, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit makes its script __main__
    assert re.search(ADDRESSES[address], shown(address))
