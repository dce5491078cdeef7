"""Turn English and Chinese text into the terms that the index, the queries and the verifier share.

The keyword index holds these terms, so a change here needs a migration that rebuilds it.
"""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import Stemmer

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
# So common that they tell no passages apart. "it" and "us" stay, since they are also IT and US.
UNINDEXED = frozenset(
    "a an and are as at be been by for from had has have in is of on or s that the this to was were with".split()
)

# Forms that a stemmer cannot reach: "who won" must find "wins". Those with other meanings (left, saw) stay out.
_IRREGULAR = {
    form: forms.split()[0]
    for forms in [
        "become became",
        " begin began begun",
        " break broke broken",
        " bring brought",
        " build built",
        " buy bought",
        "\n    catch caught",
        " child children",
        " choose chose chosen",
        " come came",
        " draw drew drawn",
        " drive drove driven",
        " eat ate eaten",
        "\n    fall fell fallen",
        " fight fought",
        " flee fled",
        " fly flew flown",
        " get got gotten",
        " give gave given",
        " go went gone",
        "\n    grow grew grown",
        " hold held",
        " keep kept",
        " know knew known",
        " lose lost",
        " make made",
        " man men",
        " meet met",
        " pay paid",
        "\n    rise rose risen",
        " run ran",
        " say said",
        " see seen",
        " sell sold",
        " send sent",
        " sing sang sung",
        " sink sank sunk",
        "\n    speak spoke spoken",
        " spend spent",
        " steal stole stolen",
        " strike struck",
        " take took taken",
        " teach taught",
        " tell told",
        "\n    think thought",
        " throw threw thrown",
        " win won",
        " withdraw withdrew withdrawn",
        " woman women",
        " write wrote written",
    ]
    for form in forms.split()
}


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
        self[code] = char
        return char


_FOLDING = _Folding({ord("’"): "'", ord("‘"): "'"})


def fold(text: str) -> str:
    """Remove differences of case, width and accent, and between traditional and simplified Chinese."""
    return _NON_ASCII.sub(lambda run: run[0].translate(_FOLDING), text.lower())


def squash(text: str) -> str:
    """Letters and digits only, for asking whether two texts say the same words."""
    return re.sub(r"[\W_]+", "", fold(text))


def _stem(word: str) -> str:
    if word in UNINDEXED:
        return ""
    word = "not" if word.endswith("'t") else _IRREGULAR.get(word, word)
    # A stemmer must not be shared between threads, and is cheap to make.
    return word.replace(",", "") if word[0].isdigit() else Stemmer.Stemmer("english", 0).stemWord(word)


@lru_cache(maxsize=200_000)
def _words_of(chunk: str) -> tuple[str, ...]:
    """Splitting at spaces and remembering each chunk is several times faster than matching the whole text."""
    return tuple(filter(None, map(_stem, _WORD.findall(chunk))))


def terms(text: str, *, for_index: bool = False) -> list[str]:
    """Stemmed words and overlapping pairs of CJK characters, in order.

    The index also takes the last character of each CJK run. Every character then starts some term, and a prefix
    query finds one-character words.
    """
    found: list[str] = []
    for n, part in enumerate(CJK_RUN.split(fold(text))):
        if n % 2:
            found += _PAIRS.findall(part)
            if for_index or len(part) == 1:
                found.append(part[-1])
        elif part:
            found += chain.from_iterable(map(_words_of, part.split()))
    return found


def is_cjk(term: str) -> bool:
    return term[0] >= FIRST_CJK


def language_of(text: str) -> str:
    """`zh`, `ja`, or `en` for any text in an alphabet."""
    sample = text[:600]
    cjk = "".join(CJK_RUN.findall(sample))
    if len(cjk) <= len(re.findall(r"[^\W\d_]+", CJK_RUN.sub(" ", sample))) * 0.6:
        return "en"
    return "ja" if len(re.findall("[\u3041-\u30fa]", cjk)) > len(cjk) / 5 else "zh"


def overlap(one: set[str], other: set[str]) -> float:
    """The share of terms that two texts have in common, from 0 to 1."""
    return len(one & other) / (len(one | other) or 1)
