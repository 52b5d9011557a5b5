import pytest

from dashboard import text


# Each of these was seen to appear as typed in Chromium: alone, in bold and as a label.
@pytest.mark.parametrize(
    ("typed", "safe"),
    [
        ("Outlook gains 0.2467 bits (the most).", "Outlook gains 0.2467 bits (the most)."),
        (">50K", r"\>50K"),
        ("1. low", r"1\. low"),
        ("-", r"\-"),
        ("bill_length_mm", "bill_length_mm"),
        ("_a_ b__c__", r"\_a\_ b\_\_c\_\_"),
        ("-1.5", "-1.5"),
        ("$5-$10", r"\$5-\$10"),
        ("C:\\temp\\", "C\\:\\\\temp\\\\"),
        ("[a](b)", r"\[a\](b)"),
        (":smile:", "`:smile:`"),
        ("a -> b", "a `->` b"),
        ("www.a.com", "`www.a.com`"),
        (":material/home:", r"\:material\/home:"),
    ],
)
def test_markdown_shows_text_as_typed(typed, safe):
    assert text.markdown(typed) == safe


def test_a_code_span_is_fenced_past_its_own_backticks():
    assert text.code("a`b") == "`` a`b ``"


def test_plotly_gets_no_tags_or_template_fields_and_is_cut_before_it_is_escaped():
    assert text.plotly("<b>%{x}") == "&lt;b&gt;&#37;{x}"
    assert text.plotly("R&D and more & more", 7) == "R&amp;D …re"
