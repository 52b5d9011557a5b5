import pandas as pd
import pytest
from sklearn import metrics

from engine import ConfusionMatrix, ID3Classifier, InputError, TreeRegressor, load_sample
from engine.practice import TOPICS, handout, make_exercise, mark
from engine.practice.matrices import matrix_exercise
from engine.practice.variances import variance_exercise
from engine.practice.votes import vote_exercise

DOGS = ConfusionMatrix.from_counts([[250, 25, 18], [21, 320, 24], [22, 12, 180]], ["Greyhound", "Mastiff", "Samoyed"])
TEN_TREES = pd.Series(list("ABABABBBBA")), pd.Series([75, 85, 46, 39, 90, 28, 65, 60, 18, 87]) / 100
PUBLISHED = {
    question.label: question
    for exercise in (make_exercise("node", 0), matrix_exercise(DOGS, 1), vote_exercise(*TEN_TREES))
    for question in exercise.parts[0].questions
}


@pytest.mark.parametrize(
    ("label", "typed", "said"),
    [
        *(("Entropy of the node", typed, "Right") for typed in ("0.9403", "0,94", " .940 bits")),
        *(("Outlook: gain", typed, "Right") for typed in ("0.2468", "0.246", "0.25")),
        *(("Outlook: gain", typed, "Not right") for typed in ("0.2", "0.26", "0.242")),
        *(("Outlook: gain", typed, "Type a number") for typed in ("high", "1/0", "nan", "9" * 400)),
        *(("Temperature: gain", typed, "Right") for typed in ("0.03", "0.029", "0.028")),
        ("Temperature: gain", "0.02", "natural logarithms"),
        ("Temperature: gain", "0.0304", "unweighted branches"),
        ("Entropy of the node", "0.95", "Not right"),
        ("Precision", "0.898", "Not right"),
        ("Entropy of the node", "0.652", "natural logarithms"),
        ("Entropy of the node", "−0.94", "minus sign"),
        ("Outlook: conditional entropy", "0.694", "Right"),
        ("Outlook: conditional entropy", "0.647", "unweighted branches"),
        ("Outlook: gain", "0.293", "unweighted branches"),
        ("Outlook: gain", "0.171", "natural logarithms"),
        ("Column to split on", "Outlook", "Right"),
        ("Column to split on", "Temperature", "most entropy"),
        *(("Precision", typed, "Right") for typed in ("0.8964", "320/357", "89.6%", "89.6", "0.9")),
        ("Precision", "0.877", "swapped"),
        ("FP", "37", "Right"),
        ("FP", "45", "swapped"),
        ("FP", "37.004", "Not right"),
        ("TN", "430", "only the diagonal"),
        ("Specificity", "0.927", "Right"),
        ("Weighted total for A", "2.98", "Right"),
        ("Weighted total for A", "2.97", "Not right"),
        ("Weighted total for B", "6", "one vote a tree"),
        ("Winner of the weighted vote", "A", "Right"),
        ("Winner of the weighted vote", "B", "one vote a tree"),
        ("Winner by majority", "B", "Right"),
    ],
)
def test_answers_to_the_published_examples_are_marked_and_slips_named(label, typed, said):
    assert said in mark(PUBLISHED[label], typed).message


@pytest.mark.parametrize("number", range(12))
def test_a_tables_key_is_id3s_tree_and_each_winner_is_clear(number):
    exercise = make_exercise("node", number)
    X, y = exercise.table.iloc[:, :-1], exercise.table.iloc[:, -1]
    tree = ID3Classifier().fit(X, y)
    splits = tree.nodes().dropna(subset="feature")
    assert [part.questions[-1].answer for part in exercise.parts] == splits["feature"].tolist()
    for part in exercise.parts:
        gains = {question.about: question.answer for question in part.questions if question.asked == "Gain"}
        nats = {name: metrics.mutual_info_score(X[name][part.rows], y[part.rows]) for name in X}
        assert gains == pytest.approx({name: value / 0.6931471806 for name, value in nats.items()}, abs=1e-8)
        assert sorted(gains.values())[-1] - sorted(gains.values())[-2] >= 0.05


@pytest.mark.parametrize(
    ("label", "typed", "said"),
    [
        ("Variance of the node", "550", "Right"),
        ("Variance of the node", "600", "n − 1"),
        ("Variance of the node", "23.45", "standard deviation"),
        ("Location: conditional variance", "215", "Right"),
        ("Location: conditional variance", "213.667", "unweighted branches"),
        ("Location: conditional variance", "287.5", "n − 1"),
        ("Location: reduction", "8.793", "standard deviations"),
    ],
)
def test_slips_in_a_variance_are_named(label, typed, said):
    [root] = variance_exercise(load_sample("rents").frame[["Location", "Balcony", "Rent"]]).parts
    assert said in mark(next(each for each in root.questions if each.label == label), typed).message


@pytest.mark.parametrize("number", range(4))
def test_a_variance_exercise_has_whole_means_and_the_trees_own_answers(number):
    exercise = make_exercise("variance", number)
    X, y = exercise.table.iloc[:, :-1], exercise.table.iloc[:, -1]
    gains = TreeRegressor(max_leaf_nodes=None, categorical_split="multiway").fit(X, y).gain_table(X, y)
    *questions, choice = exercise.parts[0].questions
    assert [each.answer for each in questions if each.asked == "Reduction"] == pytest.approx(
        gains["variance_reduction"].tolist()
    )
    assert choice.answer == gains.query("chosen")["feature"].item()
    assert all((y.groupby(X[name]).mean() % 1 == 0).all() for name in X)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_rightly_rounded_answer_passes_and_a_slip_that_rounds_otherwise_never_does(topic):
    parts = [part for number in range(8) for part in make_exercise(topic, number).parts]
    for question in (each for part in parts for each in part.questions if each.form != "name"):
        for places in (2, 3):
            right = f"{question.answer:.{places}f}"
            assert mark(question, right).outcome == "right"
            for typed in (f"{slip:.{places}f}" for slip in question.slips.values()):
                if abs(float(typed) - question.answer) > 0.501 / 10**places:
                    assert mark(question, typed).outcome == "slip", (question.label, right, typed)


def test_a_number_always_gives_the_same_exercise():
    """Links to exercises are handed out, so these must never change."""
    tables = {topic: " ".join(make_exercise(topic, 7).table.iloc[:, -1].astype(str)) for topic in TOPICS}
    assert tables == {
        "node": "Yes Yes Yes Yes Yes Yes Yes Yes No Yes No Yes No Yes",
        "variance": "11 21 20 18 18 18 14 15 24 11",
        "matrix": "7 59",
        "vote": "A B B A A",
    }


def test_the_questions_and_the_keys_are_apart():
    questions, keys = (handout("node", 0, 3, keys=keys) for keys in (False, True))
    assert questions.count("<article>") == keys.count("<article>") == 3
    for secret in ("0.9403", "Outlook = Rain", "exercise 2"):
        assert secret in keys
        assert secret not in questions
    with pytest.raises(InputError, match="from 1 to 200"):
        handout("vote", 0, 201, keys=False)
