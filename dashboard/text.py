"""The only place where users' text is made safe to show. Each function takes plain text: a value or a sentence."""

import re
from html import escape
from pathlib import PurePath

# Streamlit rewrites emoji names, arrows and addresses after parsing, where backslashes no longer protect them.
REWRITTEN = re.compile(r":[\w+-]+:|^(<-|->|<->|--|>=|<=|~=)$|www\.|://|\w@[\w-]+\.", re.IGNORECASE)
# An underscore inside a word is no markup, and screen readers would read its backslash out.
INLINE_MARKUP = re.compile(r"[\\`*\[\]<>&$~|#{}]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=:material)/")
BLOCK_MARKUP = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=](?![\w.]))")


def markdown(value: object) -> str:
    """For Markdown: labels, options of radios and pills, captions, alerts and tooltips."""
    words = (
        code(word) if REWRITTEN.search(word) and ":material/" not in word else INLINE_MARKUP.sub(r"\\\g<0>", word)
        for word in str(value).split()
    )
    return BLOCK_MARKUP.sub(r"\1\\\2", " ".join(words))


def code(value: object) -> str:
    """A Markdown code span."""
    text = " ".join(str(value).split())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"{fence}{text}{fence}"


def plotly(value: object, longest: int | None = None) -> str:
    """For Plotly's ticks, titles, legends and hover templates, cut to `longest` characters."""
    text = shortened(value, longest) if longest else str(value)
    return escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def file_name(after: str, ending: str) -> str:
    """For a download that is named after a table or a file."""
    return (re.sub(r"\W+", "-", PurePath(after).stem).strip("-")[:60] or "glasswood") + ending


def shortened(value: object, longest: int) -> str:
    """Still plain text. The middle goes, because long names tend to differ at one end or the other."""
    text = str(value)
    if len(text) <= longest:
        return text
    tail = (longest - 1) // 3
    return f"{text[: longest - 1 - tail]}…{text[len(text) - tail :]}"
