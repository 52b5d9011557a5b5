from pathlib import Path

import pytest

from tests.dashboard.cli.test_cli import run
from tests.dashboard.test_report import staff_file
from tests.engine.rendering.test_report import Page

TRAIN = "train staff.csv --target left --out m --trees 5"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("staff.csv").write_bytes(staff_file(0, 90))
    Path("next.csv").write_bytes(staff_file(1, 90, older=50))


def test_the_options_reach_the_report_and_the_names_outlast_saving():
    options = "--title Q4 --note 'For Monday.' --lever 'age>=40' --by overtime --top 2 --new next.csv"
    run(f"{TRAIN} --rows-are employees --outcome quit --report r.html {options}")
    text = Page(Path("r.html").read_text(encoding="utf-8")).text
    for words in ("Q4", "For Monday.", "age raised to at least 40", "By overtime", "first 2 of 90 employees from next"):
        assert words in text
    run("evaluate m next.csv --report r.html --versus m")
    text = Page(Path("r.html").read_text(encoding="utf-8")).text
    assert "of the 90 employees quit" in text and "changed since training: “age”" in text and "m is wrong on" in text


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--top 3", "--top is for the report"),
        ("--report r.html --by overtim", "did you mean “overtime”"),
        ("--report r.html --lever agee=3", "did you mean “age”"),
        ("--report next.csv --new next.csv", "next.csv"),
    ],
)
def test_a_slip_is_refused_before_any_work(options, said):
    assert said in run(f"{TRAIN} {options}", 1).stderr and not Path("m").exists()


def test_the_report_names_the_costs_that_set_the_cutoff():
    run(f"{TRAIN} --positive yes --costs 5 1 --report r.html")
    assert "the cheapest if a miss costs 5 and a false alarm 1" in Page(Path("r.html").read_text(encoding="utf-8")).text
