from engine.errors import MAX_CLASSES
from engine.rendering.palette import class_colours


def test_a_class_keeps_its_colour_however_many_there_are():
    assert class_colours(MAX_CLASSES)[:26] == class_colours(26)
    assert len(set(class_colours(100))) == 100
