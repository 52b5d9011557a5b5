import pytest

from engine.rendering import WORDS


@pytest.mark.parametrize(
    ("rows", "one"),
    [
        ("", "row"),
        (" former  employees ", "former employee"),
        ("houses", "house"),
        ("companies", "company"),
        ("branches", "branch"),
        ("businesses", "business"),
        ("people", "person"),
        ("women", "woman"),
        ("species", "species"),
        ("staff", "staff"),
    ],
)
def test_one_row_is_counted_in_the_singular(rows, one):
    assert WORDS["classes"].with_names(rows, "").count(1) == f"1 {one}"


def test_many_rows_are_counted_under_the_users_name():
    assert WORDS["number"].with_names("houses", "price").count(1409, "test") == "1,409 test houses"
