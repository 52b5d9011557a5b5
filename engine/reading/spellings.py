"""When two spellings are one category."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import listed, quoted
from .cells import as_mask, fit_pattern, normalized

SHORT_WORDS = frozenset(["no", "ok", "on", "up", "ja", "si", "sí", "да"])
TYPESET = {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"}
# What keeps a spreadsheet from changing a cell or running it: ="007", '007 and '-ve.
GUARD = r"""^(?:="([^"]*)"|'([-+=@＝＋－＠](?:.*[^'])?|[0-9][0-9.,]*))$"""
# AAA, AABB: grades and genotypes.
RUNS_OF_LETTERS = re.compile(r"(?:(.)\1++)++")


def unguarded(text: str) -> str:
    return re.sub(GUARD, r"\1\2", text) if text.startswith(("'", "=")) else text


def tidied(texts: pa.Array) -> pa.Array:
    """The texts without a spreadsheet's guards, with their accents composed and their no-break spaces plain."""
    if pc.any(pc.or_(pc.starts_with(texts, "'"), pc.starts_with(texts, "="))).as_py():
        texts = pc.replace_substring_regex(texts, GUARD, r"\1\2")
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    return pc.replace_substring_regex(normalized(texts, "NFC"), "[\xa0\u202f]", " ")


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


def merged_spellings(texts: pa.Array, counts: np.ndarray) -> tuple[pa.Array, list[str]]:
    """Give each category its commonest spelling, with remarks on what was merged and on lookalikes that were not."""
    plain = _plain_punctuation(texts)
    texts, merged = _merged(texts, _groups(texts, plain, counts))
    keys = pc.utf8_lower(plain)
    texts, recased = _merged(texts, list(filter(_differ_in_style, _groups(texts, keys, counts))))
    remarks = [f"merged {listed(merged + recased)}"] if merged or recased else []
    if not pc.all(pc.string_is_ascii(keys)).as_py():
        keys = normalized(keys, "NFKC")
    if alike := [" / ".join(map(quoted, group)) for group in _groups(texts, pc.utf8_rtrim(keys, "."), counts)]:
        remarks.append(f"kept apart, though they look alike: {listed(alike)}")
    return texts, remarks


def _plain_punctuation(texts: pa.Array) -> pa.Array:
    for typeset, typed in () if pc.all(pc.string_is_ascii(texts)).as_py() else TYPESET.items():
        texts = pc.replace_substring(texts, typeset, typed)
    return texts


def _differ_in_style(group: list[str]) -> bool:
    """One spelling in a style of its own, such as iPhone, joins the rest. Several suggest that case matters."""
    styles = (str.lower, str.upper, str.capitalize, str.title)
    return is_word(group[0]) and sum(all(text != style(text) for style in styles) for text in group) <= 1


def _merged(texts: pa.Array, groups: list[list[str]]) -> tuple[pa.Array, list[str]]:
    """The texts with each group spelled as its first member, and a phrase for each group."""
    if not groups:
        return texts, []
    respelled = {text: group[0] for group in groups for text in group[1:]}
    replacements = pa.array(respelled.values()).take(pc.index_in(texts, pa.array(respelled.keys())))
    phrases = [f"{' and '.join(map(quoted, group[1:]))} into {quoted(group[0])}" for group in groups]
    return pc.coalesce(replacements, texts), phrases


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
