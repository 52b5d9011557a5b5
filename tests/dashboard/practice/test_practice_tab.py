from urllib.parse import parse_qsl, urlsplit

from dashboard.state.links import read_link


def press(app, label):
    next(button for button in app.at.button if button.label == label).click().run()
    return app.settle()


def test_answers_are_marked_and_a_slip_is_named(app):
    app.workspace.grow.tab.set("Practice")
    boxes = {box.label: box for box in app.open("grow").text_input}
    boxes["Entropy of the node"].set_value("0.652")
    boxes["Outlook: gain"].set_value("0,247")
    said = " ".join(each.value for each in press(app, "Check").markdown)
    assert "**1 of 2** right" in said
    assert "**Entropy of the node.** That is with natural logarithms" in said


def test_the_matrix_leads_to_an_exercise_whose_link_opens_the_same_one(app):
    app.use_file("mine.csv", b"a,b\nx,p\ny,q\n").workspace.matrix.source.set("counts")
    app.workspace.matrix.tab.set("One class")
    app.open("matrix")
    press(app, "Practise this")
    assert "TP" in [box.label for box in app.open("grow").text_input]
    at = press(app, "New exercise")
    [link] = [code.value for code in at.code if "exercise=" in code.value]
    opened = read_link(dict(parse_qsl(urlsplit(link).query)))[0]
    assert (opened.grow.tab.value, opened.practice.topic.value) == ("Practice", "matrix")
    assert opened.practice.exercise.value == app.workspace.practice.exercise.value != 0


def test_an_answer_outlasts_a_change_of_part_and_is_marked_only_once_checked(app):
    def entropy_box():
        return next(box for box in app.at.text_input if box.label.startswith("Entropy of the node"))

    app.workspace.grow.tab.set("Practice")
    app.open("grow")
    entropy_box().set_value("0.94").run()
    for part, answer in ((1, ""), (0, "0.94")):
        next(control for control in app.at.segmented_control if control.label == "Node").set_value(part).run()
        assert (entropy_box().label, entropy_box().value) == ("Entropy of the node", answer)
    press(app, "Check")
    assert "✓" in entropy_box().label
    entropy_box().set_value("0.5").run()
    assert entropy_box().label == "Entropy of the node"
