"""The examples in the reference pages are run, and the pages name all that they should."""

import doctest
import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from sklearn.ensemble import RandomForestRegressor

import engine
from dashboard.cli import main
from engine.storage.model_file.archive import TYPES

CHECKOUT = Path(__file__).parents[1]
PAGES = ["../README.md", *sorted(path.name for path in CHECKOUT.glob("docs/*.md"))]
GUIDES = [name for name in PAGES if name not in ("architecture.md", "performance.md")]  # their code is in fragments


def page(name):
    return (CHECKOUT / "docs" / name).read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(CHECKOUT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def test_the_librarys_examples():
    outcome = doctest.testfile(str(CHECKOUT / "docs" / "api.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("name", [name for name in GUIDES if "```python" in page(name)])
def test_the_examples_in_the_guides_run(name):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page(name), re.DOTALL):
        exec(example, names)


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(name):
    here = CHECKOUT / "docs" / name
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page(name)):
        path = here.parent / target if target else here
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], target


def test_the_command_lines_examples():
    examples = re.findall(r"^\$ glasswood (.*)\n((?:(?!\$ |```).*\n)*)", page("cli.md"), re.MULTILINE)
    assert {line.split()[0] for line, _ in examples} == set(main.commands) - {"serve"}
    for line, shown in examples:
        outcome = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert outcome.exit_code == 0, outcome.stderr
        assert doctest.OutputChecker().check_output(shown, outcome.stdout, doctest.ELLIPSIS), outcome.stdout


def test_every_public_name_argument_option_and_array_is_documented():
    callables = [engine.read_table, engine.ID3Classifier, engine.ForestClassifier, engine.ForestClassifier.fit]
    wanted = {
        "api.md": {*engine.__all__, *(name for each in callables for name in inspect.signature(each).parameters)},
        "cli.md": {name for each in main.commands.values() for p in each.params for name in p.opts if name[0] == "-"},
        "model-file.md": set(TYPES),
    }
    for name, words in wanted.items():
        assert words - {"self"} - set(re.findall(r"[\w-]+", page(name))) == set()


def test_the_readmes_lines_for_a_scikit_learn_forest():
    [example] = re.findall(r"```py\n(.*?)```", page("../README.md"), re.DOTALL)
    rows = [[0], [1], [2], [3]]
    theirs = RandomForestRegressor(2, random_state=0).fit(rows, [1, 2, 4, 8])
    exec(example, {"your_forest": theirs, "your_rows": rows})
    assert engine.load_model("yours.glasswood").predict(rows) == pytest.approx(theirs.predict(rows))
