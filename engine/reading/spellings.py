"""When two spellings are one category."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import listed, quoted
from .cells import as_mask, fit_pattern

SHORT_WORDS = frozenset(["no", "ok", "on", "up", "ja", "si", "sí", "да"])
TYPESET = {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"}
# AAA, AABB: grades and genotypes.
RUNS_OF_LETTERS = re.compile(r"(?:(.)\1++)++")


def tidied(texts: pa.Array) -> pa.Array:
    """Compose accents and make no-break spaces plain."""
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    return pc.replace_substring_regex(pc.utf8_normalize(texts, "NFC"), "[\xa0\u202f]", " ")


def without_point_zero(texts: pa.Array) -> pa.Array:
    """12.0 is 12, unless it stands among fractions, as version 1.0 does beside 1.1."""
    if not any(pc.any(pc.ends_with(texts, end)).as_py() for end in (".0", ",0", ".00", ",00")):
        return texts
    whole = fit_pattern(texts, r"-?\d+[.,]00?")
    if not whole.any() or (fit_pattern(texts, r"-?\d+[.,]\d+") & ~whole).any():
        return texts
    return pc.replace_substring_regex(texts, r"^(-?\d+)[.,]00?$", r"\1")


def is_word(text: str) -> bool:
    """Whether case is only a matter of style here, as it may not be in a short code."""
    letters = "".join(filter(str.isalpha, text.lower()))
    return text.lower() in SHORT_WORDS or (len(letters) > 2 and not RUNS_OF_LETTERS.fullmatch(letters))


def merge_cases(texts: pa.Array, counts: np.ndarray) -> tuple[pa.Array, list[str]]:
    """Respell each word as its commonest case, with a remark on what was merged."""
    merged = []
    respelled: dict[str, str] = {}
    for group in _groups(texts, pc.utf8_lower(texts), counts):
        styles = (str.lower, str.upper, str.capitalize, str.title)
        styled = [text for text in group if any(text == style(text) for style in styles)]
        # One spelling in a style of its own, such as iPhone, joins the rest. Several suggest that case matters.
        if is_word(group[0]) and len(group) - len(styled) <= 1:
            respelled |= dict.fromkeys(group[1:], group[0])
            merged.append(f"{' and '.join(map(quoted, group[1:]))} into {quoted(group[0])}")
    if not merged:
        return texts, []
    replacements = pa.array(respelled.values()).take(pc.index_in(texts, pa.array(respelled.keys())))
    return pc.coalesce(replacements, texts), [f"merged {listed(merged)}"]


def lookalike_remarks(texts: pa.Array, counts: np.ndarray) -> list[str]:
    """Name the categories that differ only in case, width, typeset punctuation or a final full stop."""
    plain = texts
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        plain = pc.utf8_normalize(texts, "NFKC")
        for typeset, typed in TYPESET.items():
            plain = pc.replace_substring(plain, typeset, typed)
    groups = _groups(texts, pc.utf8_rtrim(pc.utf8_lower(plain), "."), counts)
    alike = [" / ".join(map(quoted, group)) for group in groups]
    return [f"kept apart, though they look alike: {listed(alike)}"] if alike else []


def _groups(texts: pa.Array, keys: pa.Array, counts: np.ndarray) -> list[list[str]]:
    """The sets of two or more spellings that share a key, each with its commonest first."""
    if keys.equals(texts) or pc.utf8_upper(keys).equals(texts):
        return []
    key_codes = keys.fill_null("").dictionary_encode().indices.to_numpy()
    shared = np.flatnonzero((np.bincount(key_codes)[key_codes] > 1) & as_mask(texts.is_valid()))
    groups: dict[int, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for position, text in zip(shared, texts.take(shared).to_pylist(), strict=True):
        groups[key_codes[position]][text] += counts[position]
    ranked = ([text for _, text in sorted((-n, text) for text, n in group.items())] for group in groups.values())
    return sorted(group for group in ranked if len(group) > 1)
