"""Each documented part of an address leads to its view."""

import json
import re
import sys
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from streamlit.testing.v1 import AppTest

from dashboard.state import Data
from tests.dashboard.conftest import ENTRY_POINT

FOREST = "sample=tic_tac_toe&forest.n_estimators=7&forest.random_state=2"
TEST_ROWS = Data.from_sample("tic_tac_toe").dataset.test.numbers

# An address, and a pattern that its page shows only with the address's last parameter.
ADDRESSES = {
    "/?sample=play_football&step=4": r'node\\": ?3, ?\\"steps',
    "/?sample=identifier&tree.criterion=gain_ratio": "Day has a gain ratio",
    "/?sample=iris&guess=True": "Which column",
    '/?sample=play_football&edits=[[0,"Wind",null]]': "Your choice: Wind gains 0.0481",
    "/?sample=play_football&step=2&below=Rows at this node": r"\n3,Yes,Overcast",
    "/?sample=play_football&below=Worksheet": "LaTeX",
    "/?sample=penguins&map=True&across=year&up=body_mass_g": '(?s)"year".{0,400}"body_mass_g"',
    "/?sample=play_football&below=Practice&practice=matrix&exercise=4821": r"(?s)value: 4821.*Specificity",
    "/forest?sample=moons&panel=Decision+map": '"type": "heatmap"',
    f"/?{FOREST}&forest_tree=2": r"Tree 3 of the forest\.\*\* Its 622 rows",
    "/data?sample=iris&data.test_share=0.4&data.validation_share=0": "90.. training · ..60.. test",
    "/explore?sample=play_football&node=3": "If.. Outlook = Sunny",
    "/explore?sample=play_football&node=3&root=3": "Whole tree",
    "/explore?sample=play_football&levels=1": r"(?s)Levels shown.{0,400}\bvalue: 1\b",
    "/explore?sample=play_football&row=6": "Row 6 reaches node 4",
    "/explore?sample=play_football&about=Segments": "5 segments",
    "/explore?sample=tic_tac_toe&about=Overfitting and pruning&tree.prune_confidence=0.1": "confidence of 0.1 removed",
    f"/forest?{FOREST}&panel=Weights&weights.power=4&weights.rows=out-of-bag": "on out-of-bag rows, to the power 4",
    f"/forest?{FOREST}&panel=Number of trees": "[Aa]ccuracy.{0,30} number of trees",
    f"/forest?{FOREST}&panel=Shuffled labels": "Trees grown on shuffled",
    f"/forest?{FOREST}&panel=Cross-validation": "Cross-validate",
    f"/forest?{FOREST}&panel=Sandbox": "Performance voting says A",
    f"/forest?{FOREST}&voting=soft": "Under <b>soft voting",
    f"/forest?{FOREST}&voted_row=5": rf"\bvalue: {TEST_ROWS[5]}\b",
    "/matrix?sample=iris&tree.max_depth=1&cells=row": '"0.0%", "100.0%", "0.0%", "0.0%", "100.0%"',
    f"/matrix?{FOREST}&model=forest&voting=entropy&rows=validation": "(?s)144 validation.*Forest, entropy",
    f"/matrix?{FOREST}&model=forest&versus=tree": r"(?s)Forest, majority voting\*\*.*Single tree\*\*",
    f"/matrix?{FOREST}&model=forest&tab=Curves&positive=yes&cutoff=0.2": "(?s)yes.{1,14}from a share of 20%.*ROC",
    "/matrix?sample=iris&tab=One class&positive=versicolor": r"TP \d+\] true positives: ..versicolor",
    "/matrix?sample=iris&matrix=counts&tab=Worst confusions": "Greyhound,Mastiff,25",
    "/matrix?sample=iris&matrix=labels": "actual labels",
    "/forest?sample=penguins&teaching=True": "(?i)teaching forest.{0,200}your (own )?forest",
    "/explain?sample=iris&measure=Importance": "Loss when shuffled",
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
