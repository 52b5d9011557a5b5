import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
from io import StringIO
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn import metrics

from dashboard import launch
from dashboard.cli import cluster
from dashboard.cli import commands as cli
from dashboard.state import Data, Upload, Workspace
from engine import load_model, load_sample
from engine.estimators.functions import as_estimator

CHECKOUT = Path(__file__).parents[3]
PENGUINS = load_sample("penguins").frame.assign(ring_id=[f"R{number}" for number in range(344)])
TRAIN = "train birds.csv --target species --out m"


def run(line, status=0):
    outcome = CliRunner().invoke(cli.main, shlex.split(line), catch_exceptions=False)
    assert outcome.exit_code == status, outcome.stderr
    return outcome


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    PENGUINS.to_csv(folder / "birds.csv", index=False)
    PENGUINS[::2].to_csv(folder / "half.csv", index=False)
    run(f"train '{folder}/half.csv' --target species --out '{folder}/forest' --trees 9 --max-depth 2 --voting majority")
    run(f"train '{CHECKOUT}/data/play_football.csv' --target 'play football' --out '{folder}/tree' --model tree")
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_help_has_examples_and_imports_nothing_heavy():
    script = (
        "import sys; from dashboard.cli import main\n"
        "for command in ['', *main.commands]:\n"
        "    try: main([*command.split(), '--help'])\n"
        "    except SystemExit as end: assert not end.code\n"
        "assert not {'numba', 'streamlit', 'pandas', 'sklearn'} & set(sys.modules)"
    )
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    output = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert output.stdout.count("Examples:") == 7


def test_no_command_opens_the_dashboard(monkeypatch):
    calls = []
    monkeypatch.setattr(launch, "serve", lambda *given, **named: calls.append((*given, *named.values())))
    run("")
    run("serve birds.csv --port 8600 --no-browser --keep kept --allow-host a.org")
    run("serve --no-keep")
    assert calls[:2] == [(None, None, True, True, ()), (Path("birds.csv"), 8600, False, Path("kept"), ("a.org",))]
    assert calls[2:] == [(None, None, True, False, ())]


def test_train_leaves_out_identifiers_and_says_so_unless_overruled():
    outcome = run(f"{TRAIN} --model tree")
    assert "“ring_id”: left out (likely identifier)" in outcome.stderr and "ring_id" not in outcome.stdout
    assert "Trained on 344 rows." in outcome.stdout and "ring_id" not in load_model("m").feature_names_in_

    assert "left out" not in run(f"{TRAIN} --model tree --keep ring_id --leave-out Island --categorical year").stderr
    columns = {column.name: column for column in load_model("m").tree_.schema.columns}
    assert "ring_id" in columns and "island" not in columns and columns["year"].categories == ("2007", "2008", "2009")


def test_train_grows_the_forest_of_an_upload():
    run(f"{TRAIN} --validation-share 0.15 --test-share 0.2")
    workspace = Workspace(Data.from_upload(Upload("birds.csv", Path("birds.csv").read_bytes())))
    forest, X = as_estimator(workspace.forest_work()(lambda *_: None)), workspace.data.table.frame
    assert (load_model("m").predict_proba(X) == forest.predict_proba(X, workspace.own.voting.value)).all()


def test_the_seed_alone_decides_the_file():
    def trained(seed):
        run(f"{TRAIN} --trees 3 --seed {seed}")
        return Path("m").read_bytes()

    assert trained(1) == trained(1) != trained(2)


@pytest.mark.parametrize("voting", [None, "soft"])
def test_predict_writes_only_csv_to_standard_output(voting):
    PENGUINS.iloc[::-1, ::-1].assign(island="Anvers").to_csv("new.tsv", sep="\t", index=False)
    line = r"predict forest new.tsv --separator '\t'" + f" --voting {voting}" * bool(voting)
    outcome = run(line)
    scored = pd.read_csv(StringIO(outcome.stdout))
    assert scored["ring_id"].tolist() == PENGUINS["ring_id"].tolist()[::-1]
    assert scored["prediction"].tolist() == load_model("forest").predict(scored, voting).tolist()
    assert (scored.filter(like="share_") == load_model("forest").predict_proba(scored, voting)).all(axis=None)
    assert "in 344 rows: “Anvers”" in outcome.stderr
    assert run(f"{line} --out scored.csv").stdout == ""
    assert Path("scored.csv").read_text("utf-8") == outcome.stdout


def test_evaluate_gives_scikit_learns_figures():
    figures = json.loads(run("evaluate forest birds.csv --json --report report.html").stdout)
    actual, predicted = PENGUINS["species"], load_model("forest").predict(PENGUINS)
    assert figures["accuracy"] == figures["voting"]["majority"]["accuracy"] == metrics.accuracy_score(actual, predicted)
    assert figures["mcc"] == pytest.approx(metrics.matthews_corrcoef(actual, predicted))
    assert figures["confusion_matrix"] == metrics.confusion_matrix(actual, predicted).tolist()
    assert [row["class"] for row in figures["per_class"]] == figures["classes"] == ["Adelie", "Chinstrap", "Gentoo"]
    shares = load_model("forest").predict_proba(PENGUINS)[:, 1]
    assert figures["positive"] == "Chinstrap" and not figures["is_training_file"]
    assert figures["auc"] == pytest.approx(metrics.roc_auc_score(actual == "Chinstrap", shares))
    assert f"{figures['accuracy']:.4f}" in run("evaluate forest birds.csv").stdout
    assert f"{figures['accuracy']:.4f}" in Path("report.html").read_text("utf-8")


def test_evaluate_takes_another_target_and_an_undefined_ratio_is_null():
    Path("one.csv").write_text("Outlook,Temperature,Humidity,Wind,truth\nOvercast,Hot,High,Weak,yes\n")
    assert "--target" in run("evaluate tree one.csv", status=1).stderr
    figures = json.loads(run("evaluate tree one.csv --target truth --json").stdout, parse_constant=pytest.fail)
    assert (figures["accuracy"], figures["per_class"][0]["precision"]) == (1, None)
    assert "undefined" in run("evaluate tree one.csv --target truth").stdout


def test_evaluate_cuts_new_rows_into_the_bands_of_training():
    assert (
        "bands"
        in run("train birds.csv --target body_mass_g --bands 4 --model tree --max-leaves all --all-rows --out m").stderr
    )
    PENGUINS.nlargest(20, "body_mass_g").to_csv("heavy.csv", index=False)
    assert json.loads(run("evaluate m heavy.csv --json").stdout)["confusion_matrix"][3] == [0, 0, 0, 20]


def test_show():
    tree = load_model("tree")
    assert "|  |  Humidity = High: No (100% of 3 rows)\n" in run("show tree").stdout
    assert pd.read_csv(StringIO(run("show tree --as rules").stdout)).equals(tree.rules())
    assert run("show tree --as dot").stdout == tree.to_dot()
    assert run("show forest").stdout.startswith("A forest of 9 trees, with majority voting, that predicts “species”")
    assert run("show forest --tree 9 --as sql").stdout.strip() == load_model("forest").estimators_[8].to_sql()


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("train birds.csv --target speceis --out m", 1, "did you mean “species”"),
        (f"{TRAIN} --leave-out ilsand", 1, "did you mean “island”"),
        (f"{TRAIN} --prune-confidence 0.25", 1, "only for --model tree"),
        (f"{TRAIN} --model tree --trees 3", 1, "only for --model forest"),
        (f"{TRAIN} --trees 5001", 2, "5000"),
        (f"{TRAIN} --model tree --tune", 1, "only for --model forest"),
        (f"{TRAIN} --max-leaves 4", 1, "only for --model tree"),
        (f"{TRAIN} --model tree --max-leaves 0", 2, "neither"),
        (f"{TRAIN} --cutoff 0.3", 1, "needs --positive"),
        (f"{TRAIN} --positive Gento", 1, "did you mean “Gentoo”"),
        (f"{TRAIN} --group island --split random", 1, "only one of"),
        (f"{TRAIN} --time yaer", 1, "did you mean “year”"),
        (f"{TRAIN} --model tree --scores s.csv", 1, "only for --model forest"),
        (f"{TRAIN} --scores m", 1, "a file of their own"),
        (f"{TRAIN} --bands 3", 1, "Only numbers"),
        ("train birds.csv --target species --out birds.csv", 1, "would replace"),
        ("train birds.csv --target species --out nowhere/m", 1, "no folder"),
        ("train absent.csv --target species --out m", 1, "absent.csv"),
        ("train birds.csv", 2, "--target"),
        ("trian", 2, "trian"),
        ("predict birds.csv forest", 1, "not a Glasswood model"),
        ("predict tree birds.csv", 1, "“Outlook”"),
        ("predict tree birds.csv --voting soft", 1, "single tree"),
        ("show forest --as sql", 1, "--tree"),
        ("show forest --as onnx", 1, "--out"),
        ("show forest --as onnx --out forest", 1, "would replace a file that this command reads"),
        ("show tree --dialect mysql", 1, "add --as sql"),
        ("show forest --tree 10", 1, "from 1 to 9"),
    ],
)
def test_an_error_is_one_line(line, status, words):
    outcome = run(line, status)
    [error] = [each for each in outcome.stderr.splitlines() if not each.startswith("Note: ")]
    assert error.startswith("Error: ") and words in error and not outcome.stdout


def test_a_scheduler_that_does_not_answer_or_no_dask(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        line = f"{TRAIN} --scheduler tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert run(line, status=1).stderr.splitlines()[-1].startswith("Error: No Dask scheduler answers")
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert 'pip install "dask[distributed]"' in run(line, status=1).stderr


def test_predict_writes_for_excel_when_asked():
    PENGUINS.head(3).to_csv("neu.csv", sep=";", decimal=",", index=False)
    plain = pd.read_csv(StringIO(run("predict forest neu.csv --voting soft").stdout))
    run("predict forest neu.csv --voting soft --excel --out excel.csv")
    run("predict forest neu.csv --voting soft --out excel.XLSX")
    assert Path("excel.csv").read_text("utf-8").startswith("\ufeffspecies;island;")
    for scored in (pd.read_csv("excel.csv", sep=";", decimal=","), pd.read_excel("excel.XLSX", engine="openpyxl")):
        assert scored["share_Adelie"].tolist() == pytest.approx(plain["share_Adelie"].tolist())
        assert scored["bill_length_mm"].tolist() == [39.1, 39.5, 40.3]


def test_arguments_are_not_expanded_on_windows(monkeypatch):
    seen = {}
    monkeypatch.setattr(click.Group, "main", lambda *_, **extra: seen.update(extra))
    run("--help")
    assert seen["windows_expand_args"] is False


def in_a_process(script, **options):
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    return subprocess.run([sys.executable, "-c", script], env=environment, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_a_full_standard_output_is_one_line():
    script = "from dashboard.cli import main; main.command('say')(lambda: print('held in a buffer')); main([{!r}])"
    for argument in ("--help", "say"):
        with open("/dev/full", "w") as full:
            outcome = in_a_process(script.format(argument), stdout=full)
        assert outcome.stderr == "Error: Cannot write to standard output: no space left on device.\n"
        assert outcome.returncode == 1


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on a file's size")
def test_a_short_write_is_an_error_even_unbuffered(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    script = (
        "import resource, sys; from dashboard.cli import main; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99));"
        "main.command('say')(lambda: sys.stdout.buffer.write(bytes(10**5))); main([{!r}])"
    )
    for argument in ("--help", "say"):
        with tempfile.TemporaryFile() as file:
            outcome = in_a_process(script.format(argument), stdout=file)
        assert (outcome.returncode, outcome.stderr) == (1, "Error: Cannot write to standard output: file too large.\n")


@pytest.mark.skipif(os.name != "posix", reason="needs control characters in a file's name")
def test_escapes_and_line_breaks_in_a_table_stay_text(monkeypatch, capsysbinary):
    odd = "\x1b]0;x\x07\x9b\nFORGED"
    frame = pd.DataFrame({f"a{odd}": [f"p{odd}", "q"] * 4, "y": [f"r{odd}", "s"] * 4})
    frame.to_csv("odd.csv", index=False)
    frame.replace("q", f"new{odd}")[:5].to_csv(f"new{odd}.csv", index=False)
    train, new = "train odd.csv --target y --out", shlex.quote(f"new{odd}.csv")
    for line, status in [
        (f"{train} odd-forest --trees 3", 0),
        (f"{train} odd-tree --model tree", 0),
        ("show odd-forest", 0),
        ("show odd-tree", 0),
        (f"evaluate odd-forest {new}", 0),
        (f"predict odd-tree {new} --rank --out {shlex.quote(odd)}", 0),
        (f"{train} m --leave-out absent", 1),
    ]:
        printed = run(line, status).output
        assert printed.replace("\n", "").isprintable() and "\nFORGED" not in printed, line
    assert r"p\x1b]0;x\x07\x9b\nFORGED" in run("show odd-tree").stdout
    for line in ("show odd-tree --as sql", "show odd-tree --as rules", "predict odd-tree odd.csv"):
        assert odd in run(line).stdout
        with monkeypatch.context() as patched, pytest.raises(SystemExit):
            patched.setattr(sys.stdout, "isatty", lambda: True)
            cli.main(line.split())
        assert rb"p\x1b]0;x\x07\x9b" in capsysbinary.readouterr().out


@pytest.mark.parametrize("line", ["predict forest birds.csv --reasons 3 --out x.xlsx", f"{TRAIN} --scores x.xlsx"])
def test_too_large_a_workbook_is_refused_before_the_work(line, monkeypatch):
    monkeypatch.setattr("engine.scoring.spreadsheet.MOST_WORKBOOK_CELLS", 344 * (12 if "train" in line else 15))
    monkeypatch.setattr("dashboard.cli.predict.batch_reasons", None)
    monkeypatch.setattr("dashboard.cli.train.train_forest", None)
    assert "A workbook may have" in run(line, status=1).stderr


@pytest.mark.parametrize("line", ["predict forest birds.csv", "show tree --as rules", "evaluate forest birds.csv"])
def test_a_closed_standard_output_is_one_line(line, monkeypatch, capsys):
    with monkeypatch.context() as patched, pytest.raises(SystemExit, match="1"):
        patched.setattr(sys, "stdout", None)
        cli.main(line.split())
    assert capsys.readouterr().err.splitlines()[-1] == "Error: Cannot write to standard output: it is closed."


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_stop_leaves_no_draft(name, monkeypatch, tmp_path):
    number = getattr(signal, name)

    def signalled(_):
        assert callable(signal.getsignal(number)) and list(tmp_path.iterdir())
        signal.raise_signal(number)

    monkeypatch.setattr(os, "fsync", signalled)
    before = signal.signal(number, signal.SIG_DFL)
    for line in ("predict forest birds.csv --out", "train birds.csv --target species --model tree --out"):
        run(f"{line} '{tmp_path}/out'", status=128 + number)
        assert not list(tmp_path.iterdir())
    assert signal.signal(number, before) is signal.SIG_DFL


def test_a_cut_off_is_saved_shown_and_can_be_overruled():
    trained = run(
        f"{TRAIN.replace('birds', 'half')} --trees 9 --max-depth 1 --voting soft --positive chinstrap --cutoff 0.2"
    )
    said = "It answers “Chinstrap” from a share of 20%."
    assert said in trained.stdout and said in run("show m").stdout
    for options, label, share in [
        ("", "Chinstrap", 0.2),
        ("--cutoff 0.1", "Chinstrap", 0.1),
        ("--positive Adelie --cutoff 0.3", "Adelie", 0.3),
    ]:
        outcome = run(f"predict m birds.csv {options}")
        scored = pd.read_csv(StringIO(outcome.stdout))
        flagged = scored["prediction"] == label
        assert flagged.equals(scored[f"share_{label}"] >= share) and 0 < flagged.sum() < len(scored)
        assert f"“{label}” from a share of {share:.0%}" in outcome.stderr
        figures = json.loads(run(f"evaluate m birds.csv --json {options}").stdout)
        assert figures["accuracy"] == (scored["prediction"] == scored["species"]).mean()
    assert "needs a --cutoff" in run("predict m birds.csv --positive Adelie", status=1).stderr


def test_rank_and_reasons_are_added_in_the_files_order_and_stay_text():
    Path("odd.csv").write_text("=sum,b,y\n" + "1,x,no\n1,z,no\n1,x,no\n5,x,yes\n5,z,no\n")
    run("train odd.csv --target y --model tree --max-depth 1 --out m")
    scored = pd.read_csv(StringIO(run("predict m odd.csv --rank --reasons 2").stdout), keep_default_na=False)
    assert scored["rank"].tolist() == [3, 4, 5, 1, 2] and not scored["reason_2"].any()
    assert scored["reason_1"][[0, 3]].tolist() == ["'=sum = 1: −20 points for yes", "'=sum = 5: +30 points for yes"]
    assert "'=sum = 1: +20 points for no" in run("predict m odd.csv --reasons 1").stdout


def test_train_tunes_and_sizes_and_says_what_it_chose():
    said = run(f"{TRAIN} --tune --trees 5 --category-penalty 0").stdout
    forest = load_model("m")
    assert (forest.max_features, forest.voting, forest.category_penalty) == ("tuned", "smoothed", 0)
    assert f"draw {forest.max_features_} of" in said and f"smoothing of {forest.smoothing_:g}." in said
    run(f"{TRAIN} --model tree --max-leaves 3 --criterion entropy")
    assert load_model("m").n_leaves_ == 3
    said = run(f"{TRAIN} --model tree").stdout
    assert f"a limit of {load_model('m').tree_.growth.max_leaves} leaves" in said


def test_train_says_when_a_model_is_no_better_than_the_commonest_class():
    assert "Warning" not in run(f"{TRAIN} --model tree --test-share 0.25").stderr
    last = run(f"{TRAIN} --model tree --max-depth 0 --test-share 0.25").stderr.splitlines()[-1]
    assert (
        last
        == "Warning: At 44.2%, this is no better than always answering “Adelie”, which scores 44.2% on 86 test rows."
    )


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_a_refusal_for_other_column_names_gives_the_options_that_match_them(command):
    names = {"body_mass_g": "mass (g)", "sex": "a=b", "species": "kind"}
    PENGUINS.rename(columns=names).to_csv("renamed.csv", index=False)
    options = run(f"{command} forest renamed.csv", 1).stderr.partition("These seem to fit: ")[2]
    assert shlex.split(options)[1::2] == ["body_mass_g=mass (g)", "sex=a=b", "species=kind"]
    matched, usual = run(f"{command} forest renamed.csv {options}").stdout, run(f"{command} forest birds.csv").stdout
    assert matched.splitlines()[2:] == usual.splitlines()[2:]
    assert "did you mean “kind”" in run(f"{command} forest renamed.csv --match species=kinds", 1).stderr


def write_noise(n_rows=300):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.normal(size=(n_rows, 4)).round(3), columns=list("abcd"))
    noise = noise.assign(y=random.choice(["no", "yes"], n_rows))
    noise.to_csv("noise.csv", index=False)
    return noise


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("--model tree --max-leaves all --test-share 0.2", "60 test rows"),
        ("--model tree --max-leaves all", "300 cross-validated rows"),
        ("--trees 25", "300 out-of-bag rows"),
        ("--trees 9 --time a --test-share 0", "250 cross-validated rows"),
        ("--trees 9 --test-share 0.2 --all-rows", "60 test rows"),
    ],
)
def test_noise_scores_as_chance_and_evaluate_knows_the_training_file(options, rows):
    noise = write_noise()
    said = run(f"train noise.csv --target y --out m {options}").stdout
    [score] = [line for line in said.splitlines() if line.startswith("Accuracy")]
    assert score.startswith(f"Accuracy on {rows}: ") and float(score.split()[-1]) < 0.65
    noise.iloc[::-1, ::-1].to_parquet("again.parquet", index=False)
    assert run("evaluate m again.parquet").stdout.endswith(f"\n{score}\n")
    assert "accuracy" not in json.loads(run("evaluate m noise.csv --json").stdout)


def test_a_split_by_time_saves_a_model_of_all_rows_and_scores_them_out_of_bag():
    noise = write_noise()
    said = run("train noise.csv --target y --out m --trees 25 --time a --scores s.csv").stdout
    assert "by “a”, with the latest held out" in said and "learned all 300 rows" in said
    shown = run("show m").stdout
    assert "Accuracy on 60 test rows" in shown and "Out-of-bag accuracy" not in shown and "Later rows chose" in shown
    scored = pd.read_csv("s.csv")
    assert scored[list(noise)].equals(noise) and (scored["prediction"] == noise["y"]).mean() < 0.6
    assert load_model("m").estimators_[0].nodes()["n_rows"][0] == 300
    run("train noise.csv --target y --out m --trees 2 --time a --no-all-rows")
    assert load_model("m").estimators_[0].nodes()["n_rows"][0] == 195


def test_a_leak_is_left_out_and_recorded_unless_it_is_kept():
    noise = write_noise()
    noise.assign(**{"paid out": noise["y"]}).to_csv("leaky.csv", index=False)
    line = run("check leaky.csv --target y").stdout
    assert line.endswith('It is left out. To undo that, give --keep "paid out".\n')
    [finding] = json.loads(run("check leaky.csv --target y --json").stdout)
    assert (finding["kind"], finding["column"], finding["is_applied"]) == ("leak", "paid out", True)
    assert line in run("train leaky.csv --target y --out m --trees 3 --report r.html").stderr
    assert "paid out" not in load_model("m").feature_names_in_
    assert finding["text"] in run("show m").stdout and finding["text"] in Path("r.html").read_text(encoding="utf-8")
    run("train leaky.csv --target y --out m --trees 3 --keep 'paid out'")
    assert "paid out" in load_model("m").feature_names_in_
    assert run("check noise.csv --target y").stdout == "The checks found nothing.\n"


def test_the_order_of_dates_is_given_once_and_saved():
    lines = [f"{day:02}/{month:02}/2024,{day % 2},m{month}" for day in range(1, 11) for month in (2, 3)]
    Path("sales.csv").write_text("\n".join(["sold,n,y", *lines]))
    Path("later.csv").write_text("sold,n\n02/03/2024,0\n03/02/2024,0\n")
    run("train sales.csv --target y --out dated --model tree --dates day_first")
    assert pd.read_csv(StringIO(run("predict dated later.csv").stdout))["prediction"].tolist() == ["m3", "m2"]
    swapped = run("predict dated later.csv --dates month_first").stdout
    assert pd.read_csv(StringIO(swapped))["prediction"].tolist() == ["m2", "m3"]
