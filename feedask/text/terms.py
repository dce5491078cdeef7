"""Turn English and Chinese text into the terms that the index, the queries and the verifier share.

The keyword index holds these terms, so a change here needs a migration that rebuilds it.
"""

import re
import unicodedata
from collections.abc import Set
from functools import cache, lru_cache
from typing import Any

import Stemmer

from feedask.text.english import BASE_FORMS, UNINDEXED

CJK = "\u3041-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
CJK_RUN = re.compile(f"([{CJK}]+)")
FIRST_CJK = "\u3041"
_PAIRS = re.compile("(?=(..))")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_WORD = re.compile(
    r"""[a-uw-z][a-z]?\d+[a-z]*(?!\.\d)         # m3, k8s; v3.12 is left to the number rule
      | [^\W\d_]+(?:\+\+|\#(?!\w)|'t\b)?        # words, c++, c#, won't
      | \d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?      # 1,200
      | \d+(?:(?:\.\d+)+|[a-z](?![a-z]))?       # 3.12, 4o
      | \.net\b""",
    re.VERBOSE,
)
_COMPOUND = re.compile(r"(?<![a-z])[a-z]++(?:[.-][a-z]++)+")
_LONG_VERSION = re.compile(r"(\d+\.\d+)\.\d")
# Letters whose stroke or ligature Unicode does not count as an accent.
_PLAIN_LETTERS = dict(zip("łøđħıðæœþ", [*"lodhid", "ae", "oe", "th"], strict=True))


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


class _Folding(dict[int, str]):
    """A `str.translate` table that fills itself. Going by character makes a query fold as its text does."""

    def __missing__(self, code: int) -> str:
        char = unicodedata.normalize("NFKC", chr(code)).casefold()
        if CJK_RUN.match(char):
            char = _simplifier().convert(char)
        else:
            char = "".join(c for c in unicodedata.normalize("NFD", char) if unicodedata.category(c) not in ("Mn", "Cf"))
            char = "".join(_PLAIN_LETTERS.get(letter, letter) for letter in char)
        self[code] = char
        return char


_FOLDING = _Folding({ord("’"): "'", ord("‘"): "'"})


def fold(text: str) -> str:
    """Remove differences of case, width and accent, and between traditional and simplified Chinese."""
    if text.isascii():
        return text.lower()
    composed = unicodedata.normalize("NFC", text.lower())  # A Mac saves Hangul and kana in pieces.
    return _NON_ASCII.sub(lambda run: run[0].translate(_FOLDING), composed)


def squash(text: str) -> str:
    """Letters and digits only, for asking whether two texts say the same words."""
    return re.sub(r"[\W_]+", "", fold(text))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    if word in UNINDEXED:
        return ""
    word = "not" if word.endswith("'t") else BASE_FORMS.get(word, word)
    # A stemmer must not be shared between threads, and is cheap to make.
    return word.replace(",", "") if word[0].isdigit() else Stemmer.Stemmer("english", 0).stemWord(word)


@lru_cache(maxsize=200_000)
def _words_of(chunk: str) -> str:
    """Splitting at spaces and remembering each chunk is several times faster than matching the whole text."""
    return " ".join(map(_stem, _WORD.findall(chunk)))


@lru_cache(maxsize=200_000)
def _indexed_words_of(chunk: str) -> str:
    """With the other ways that people type them: nodejs for Node.js, and 3.13 for 3.13.0."""
    words = list(map(_stem, _WORD.findall(chunk)))
    if not chunk.isalpha():
        versions = [version[1] for version in map(_LONG_VERSION.match, words) if version]
        words += [_stem(re.sub("[.-]", "", compound)) for compound in _COMPOUND.findall(chunk)] + versions
    return " ".join(words)


def spaced_terms(text: str, *, for_index: bool = False) -> str:
    """Stemmed words and overlapping pairs of CJK characters, in order, with spaces between.

    The index also takes the last character of each CJK run. Every character then starts some term, and a prefix
    query finds one-character words.
    """
    found: list[str] = []
    folded = fold(text)
    for n, part in enumerate([folded] if folded.isascii() else CJK_RUN.split(folded)):
        if n % 2:
            found += _PAIRS.findall(part)
            if for_index or len(part) == 1:
                found.append(part[-1])
        elif part:
            found += map(_indexed_words_of if for_index else _words_of, part.split())
    return " ".join(found)


def terms(text: str, *, for_index: bool = False) -> list[str]:
    return spaced_terms(text, for_index=for_index).split()


def is_cjk(term: str) -> bool:
    return term[0] >= FIRST_CJK


def language_of(text: str) -> str:
    """`zh`, `ja`, `ko`, or `en` for any text in an alphabet."""
    sample = text[:600]
    cjk = "".join(CJK_RUN.findall(sample))
    if len(cjk) <= len(re.findall(r"[^\W\d_]+", CJK_RUN.sub(" ", sample))) * 0.6:
        return "en"
    if len(re.findall("[\uac00-\ud7a3]", cjk)) > len(cjk) / 2:
        return "ko"
    return "ja" if len(re.findall("[\u3041-\u30fa]", cjk)) > len(cjk) / 5 else "zh"


def overlap(one: Set[str], other: Set[str]) -> float:
    """The share of terms that two texts have in common, from 0 to 1."""
    return len(one & other) / (len(one | other) or 1)
