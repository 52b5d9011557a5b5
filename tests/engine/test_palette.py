from engine.errors import MAX_CLASSES
from engine.palette import class_colours, ink_on


def test_a_class_keeps_its_colour_however_many_there_are():
    assert class_colours(MAX_CLASSES)[:26] == class_colours(26)
    assert len(set(class_colours(100))) == 100


def test_ink_is_white_on_dark_and_black_on_light():
    # Black and white have equal contrast with a grey between these two.
    assert [ink_on(colour) for colour in ("#747474", "#777777", "#0072b2")] == ["#ffffff", "#000000", "#ffffff"]
