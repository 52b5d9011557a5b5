import copy
from io import BytesIO, StringIO

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import ID3Classifier, InputError, load_sample, read_table
from engine.evaluation import matrix_of
from engine.models import Predictor, read_for
from engine.preparation import prepare, suggest_recipe
from engine.reading import ReadingSettings
from engine.rendering import batch_reasons
from engine.scoring import Batch, Output, RowSearch, answered_rows, labelled_rows, output, spreadsheet, to_csv
from engine.scoring import batch as batches
from tests.engine.generated import predictor_of, reading_like, tables, tree_options


@pytest.fixture(scope="module")
def football():
    frame = load_sample("play_football").frame
    return ID3Classifier().fit(frame.iloc[:, :-1], frame.iloc[:, -1])


def batch_of(model, text):
    return Batch.of(predictor_of(model), read_for(model.model_, StringIO(text), odd_rows="keep"))


def csv_of(batch, like_source=False, progress=None, **columns):
    file = BytesIO()
    Output(batch, **columns).write_csv(file, like_source, progress)
    return file.getvalue().decode()


def predictions(batch):
    return batch.predictor.target.labels[batch.predictor.target.answer(batch.figures())].tolist()


def test_rows_come_back_as_typed_whatever_the_order_and_case_of_columns(football):
    batch = batch_of(
        football, "id,wind,HUMIDITY,Temperature, Outlook ,debt\n007,Weak,high,Hot,Sunny,-1.50\n=2,Weak,High,Hot,Fog,\n"
    )
    assert csv_of(batch).splitlines() == [
        "id,wind,HUMIDITY,Temperature,Outlook,debt,prediction,share_No,share_Yes",
        "007,Weak,high,Hot,Sunny,-1.50,No,1.0,0.0",
        f"'=2,Weak,High,Hot,Fog,,Yes,{5 / 14},{9 / 14}",
    ]
    assert batch.notes == ["“Outlook”: never seen in training, in 1 row: “Fog”.", "“Humidity”: read “high” as “High”."]


def test_a_missing_column_is_named(football):
    with pytest.raises(InputError, match="no column named “Wind”"):
        batch_of(football, "Outlook,Temperature,Humidity\nSunny,Hot,High\n")


def test_blocks_join_into_the_same_file(football, monkeypatch):
    batch = Batch.of(predictor_of(football), load_sample("play_football"))
    whole = csv_of(batch)
    monkeypatch.setattr(output, "BLOCK_CELLS", 40)
    monkeypatch.setattr(batches, "MOST_SHARES_KEPT", 0)
    steps = []
    assert csv_of(batch, progress=lambda done, _: steps.append(done)) == whole
    assert steps == [5, 10, 14]


def test_a_file_keeps_its_separator_and_decimal_mark_for_excel():
    model = ID3Classifier(max_depth=0).fit(pd.DataFrame({"Größe": [1.5, 2, 3, 4]}), list("abbb"))
    batch = batch_of(model, "Größe;Ort\n1,5;a,b\n2,25;c\n")
    assert csv_of(batch).splitlines()[1] == '"1,5","a,b",b,0.25,0.75'
    assert csv_of(batch, like_source=True, numbered=True).splitlines()[:2] == [
        "\ufeffrow;Größe;Ort;prediction;share_a;share_b",
        "1;1,5;a,b;b;0,25;0,75",
    ]


def test_a_workbook_holds_numbers_as_numbers_and_text_as_text(monkeypatch):
    model = ID3Classifier().fit(pd.DataFrame({"x": [1.5, 2.5]}), ["=A1", "b"])
    batch, file = batch_of(model, "id;x;rate;note\n007;1,5;5%;=1+1\n008;?;6%;{=2}\n009;2,5;7%;\n"), BytesIO()
    Output(batch).write_workbook(file)
    sheet = openpyxl.load_workbook(file).active
    assert list(sheet.values)[1::2] == [("007", 1.5, "5%", "=1+1", "=A1", 1, 0), ("009", 2.5, "7%", None, "b", 0, 1)]
    assert sheet["B3"].value == "?" and {cell.data_type for row in sheet.rows for cell in row} == {"s", "n"}
    monkeypatch.setattr(spreadsheet, "SHEET_ROWS", 3)
    with pytest.raises(InputError, match="write CSV"):
        Output(batch).write_workbook(BytesIO())


@pytest.mark.parametrize(
    ("heading", "cell", "refusal"),
    [
        ("h" * 32_767, "é" * 32_767, ""),
        ("note", "a" * 32_768, "“note” has more in row 2"),
        ("note", "🌳" * 16_384, "“note” has more in row 2"),
        ("h" * 32_768, "a", "the heading “hhh"),
    ],
    ids=["at the limit", "cell", "emoji", "heading"],
)
def test_text_is_whole_in_a_workbook_or_refused_before_any_is_written(heading, cell, refusal):
    model = ID3Classifier().fit(pd.DataFrame({"x": [1, 2]}), ["a", "b"])
    output, file = Output(batch_of(model, f"x,{heading}\n1,short\n2,{cell}\n")), BytesIO()
    if refusal:
        assert refusal in output.why_no_workbook
        with pytest.raises(InputError, match="32,767 characters"):
            output.write_workbook(file, progress=pytest.fail)
    else:
        output.write_workbook(file)
        assert [each.value for each in openpyxl.load_workbook(file).active["B"]] == [heading, "short", cell]


def test_a_download_of_rows_starts_with_their_numbers_identifiers_and_answers():
    X = pd.DataFrame({"actual": [1.5, 2.5]}, index=[8, 2])
    keys = pd.DataFrame({"row": [9, 3], "id": ["c-9", "c-3"]})
    shares = pd.DataFrame([[0.75, 0.25], [0.0, 1.0]], columns=["no", "yes"])
    assert to_csv(answered_rows(keys, X, pd.Series(["no", "no"], X.index), ["no", "yes"], shares)).split() == [
        b"row_2,id,actual_2,prediction_2,share_no_2,share_yes_2,actual",
        b"9,c-9,no,no,0.75,0.25,1.5",
        b"3,c-3,no,yes,0.0,1.0,2.5",
    ]


def test_scoring_a_scored_file_overwrites_nothing(football):
    batch = batch_of(football, csv_of(Batch.of(predictor_of(football), load_sample("play_football"))))
    assert Output(batch).names[-4:] == ["share_Yes", "prediction_2", "share_No_2", "share_Yes_2"]
    assert "“prediction_2”" in Output(batch).notes[0]


def test_columns_are_read_as_the_kinds_that_were_learned():
    X = pd.DataFrame({"code": ["007", "7", "x", "x"], "flag": [True, True, True, False]})
    model = ID3Classifier().fit(X, list("abcd"))
    batch = batch_of(model, "code,flag\n7,TRUE\n007,true\n")
    assert predictions(batch) == ["b", "a"]
    assert batch.notes == ["“flag”: read “TRUE” as “True” and “true” as “True”."]


def test_the_training_files_missing_markers_apply():
    model = reading_like(
        ID3Classifier().fit(pd.DataFrame({"x": [1, 2, None]}), list("aab")), ReadingSettings(("-999",))
    )
    assert predictions(batch_of(model, "x,other\n-999,a\n-998,b\n")) == ["b", "a"]


def test_a_model_without_column_names_takes_them_by_position():
    model = ID3Classifier().fit(np.array([[0, 0], [0, 1]]), ["no", "yes"])
    assert predictions(batch_of(model, "a,b\n0,1\n1,0\n")) == ["yes", "no"]
    with pytest.raises(InputError, match="had no names"):
        batch_of(model, "a,b,c\n0,1,2\n")


def test_true_classes_are_read_as_the_models_own():
    model = ID3Classifier().fit(pd.DataFrame({"x": [1, 2]}), [0, 1])
    rows, notes = labelled_rows(model.model_, read_table(BytesIO(b"x,y\n1,0.0\n2,1\n2,\n1,7\n")), "y")
    assert matrix_of(predictor_of(model), rows).counts.to_numpy().tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert notes == [
        "“y”: read “0.0” as “0”.",
        "“y”: never seen in training, in 1 row: “7”.",
        "Left out 1 row without a target.",
    ]


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (b"x,y\n1,no\n2,yes\n", "y", "classes are “0” and “1”"),
        (b"x,y\n1,\n2,\n", "y", "No row"),
        (b"x\n1\n", "x", "from"),
    ],
)
def test_rows_that_cannot_be_scored(content, target, message):
    model = ID3Classifier().fit(pd.DataFrame({"x": [1, 2]}), [0, 1])
    with pytest.raises(InputError, match=message):
        labelled_rows(model.model_, read_table(BytesIO(content)), target)


def test_rows_are_ranked_found_and_written_with_one_walk(football, monkeypatch):
    table = read_for(
        football.model_,
        StringIO(
            "id,Outlook,Temperature,Humidity,Wind\n"
            + "".join(
                f"C-{10 * number},{outlook},Hot,High,Weak\n"
                for number, outlook in enumerate(["Sunny", "Fog", "Rain"] * 3, 1)
            )
        ),
    )
    model, walked = copy.copy(football).set_params(cutoff={"Yes": 0.7}), []
    monkeypatch.setattr(batches, "BLOCK_ROWS", 4)
    expected, stops = football.predict_proba(table.frame[3:]), Predictor.stops
    monkeypatch.setattr(Predictor, "stops", lambda self, X: walked.append(len(X)) or stops(self, X))
    batch = Batch.of(predictor_of(model), table)
    ranking = batch.ranking(1)
    assert (ranking.ranks.tolist(), ranking.n_flagged) == ([7, 4, 1, 8, 5, 2, 9, 6, 3], 3)
    assert csv_of(batch, ranking=ranking).splitlines()[3] == "C-30,Rain,Hot,High,Weak,Yes,0.0,1.0,1"
    assert np.array_equal(batch.figures(slice(3, 9)), expected) and walked == [4, 4, 1]
    reasons = batch_reasons(batch, ranking.order[:1], 1, most=1)
    assert csv_of(batch, numbered=True, ranking=ranking, reasons=reasons, is_ranked=True).splitlines()[:3] == [
        "rank,row,id,share_Yes,prediction,reason_1,Outlook,Temperature,Humidity,Wind,share_No",
        f"1,3,C-30,1.0,Yes,{reasons.iloc[0, 0]},Rain,Hot,High,Weak,0.0",
        "2,6,C-60,1.0,Yes,,Rain,Hot,High,Weak,0.0",
    ]
    assert (ranking.leading(1) + 1).tolist() == [3, 6, 9] and (ranking.leading(4) + 1).tolist() == [3, 6, 9, 2]


def test_every_identifier_column_is_searched_and_whole_matches_come_first():
    search = RowSearch.of(read_table(BytesIO(b"id,Tag No,x\na10,3,1\nA1,7,1\na1,7,2\nb,31,2\n")))
    assert search.find(" a1").to_records().tolist() == [(2, "id", True), (3, "id", True), (1, "id", False)]
    assert search.find("3").to_records().tolist() == [(1, "Tag No", True), (3, "", True), (4, "Tag No", False)]
    assert search.find("(").empty and search.find("9" * 5000).empty


def test_dropped_empty_rows_are_named(football):
    batch = batch_of(football, "Outlook,Temperature,Humidity,Wind\nRain,Hot,High,Weak\n,,,\n\nRain,Hot,High,Weak\n\n")
    assert batch.n_rows == 2 and batch.notes[0].startswith("Dropped 2 empty rows")


@given(tables(), tree_options, st.sampled_from([None, "balanced"]))
def test_a_trees_shares_decide_as_it_predicts(table, options, class_weight):
    model = ID3Classifier(**options | {"class_weight": class_weight, "max_depth": 2}).fit(*table)
    batch = Batch(predictor_of(model), None, table[0], [])
    assert predictions(batch) == model.predict(table[0]).tolist()


def test_held_out_rows_are_written_with_their_numbers_and_actual_classes():
    table = load_sample("penguins")
    dataset = prepare(table, suggest_recipe(table, "body_mass_g"))
    model, test, file = ID3Classifier().fit(dataset.training.X, dataset.training.y), dataset.test, BytesIO()
    Output(Batch.of_rows(predictor_of(model), table, test), numbered=True).write_workbook(file)
    written = pd.read_excel(file, engine="openpyxl")
    assert written["row"].tolist() == test.numbers.tolist() and written["actual"].tolist() == test.y.tolist()
    assert written["body_mass_g"].tolist() == table.frame["body_mass_g"][test.y.index].tolist()
    assert written["prediction"].tolist() == model.predict(test.X).tolist()


ODD_FILE = "name,age,income\nSmith, John,45,90000\nAnn,31,20000\nLee, Al,50,1\nBob,45,30000\nCy,28,25000\n"


@pytest.fixture(scope="module")
def lender():
    return ID3Classifier().fit(pd.DataFrame({"age": 30, "income": [20_000, 28_000]}), ["no", "yes"])


@pytest.mark.parametrize("block_cells", [1, 20, 1_000])
def test_a_row_that_cannot_be_read_is_named_and_keeps_its_cells_but_gets_no_answer(lender, monkeypatch, block_cells):
    monkeypatch.setattr(output, "BLOCK_CELLS", block_cells)
    batch = batch_of(lender, ODD_FILE)
    assert batch.notes == ["No answer for lines 2 and 4: too many cells."]
    assert csv_of(batch, numbered=True, ranking=batch.ranking(1)).splitlines() == [
        "row,name,age,income,prediction,share_no,share_yes,rank,problem,extra_1",
        "1,Smith, John,45,,,,,too many cells,90000",
        "2,Ann,31,20000,no,1.0,0.0,3,,",
        "3,Lee, Al,50,,,,,too many cells,1",
        "4,Bob,45,30000,yes,0.0,1.0,1,,",
        "5,Cy,28,25000,yes,0.0,1.0,2,,",
    ]
    ranked = pd.read_csv(StringIO(csv_of(batch, numbered=True, ranking=batch.ranking(1), is_ranked=True)))
    assert ranked["row"].tolist() == [4, 5, 2, 1, 3] and ranked["problem"].count() == 2


def test_a_total_gets_no_answer_in_a_workbook_and_a_long_number_stays_text(lender):
    batch = batch_of(lender, "card,age,income\n4000123456789017,31,20000\n7,45,30000\n8,28,25000\nTotal,,75000\n")
    Output(batch).write_workbook(file := BytesIO())
    rows = list(openpyxl.load_workbook(file).active.values)
    assert rows[1][:4] == ("4000123456789017", 31, 20_000, "no")
    assert rows[4] == ("Total", None, 75_000, None, None, None, "a likely row of totals")


def test_a_path_with_a_row_that_cannot_be_read_is_refused(lender, tmp_path):
    (path := tmp_path / "new.csv").write_text(ODD_FILE)
    with pytest.raises(InputError, match="lines 2 and 4: too many cells"):
        lender.predict(path)
    assert lender.predict(lender.read_rows(path, odd_rows="skip")).tolist() == ["no", "yes", "yes"]
