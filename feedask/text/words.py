"""Which words carry content, and which are names."""

import re
from collections.abc import Set

from feedask.text import chinese, english
from feedask.text.terms import CJK_RUN, fold, terms

FUNCTION_TERMS = frozenset(terms(" ".join(english.FUNCTION_WORDS)))
_FUNCTION_WORDS = frozenset(english.FUNCTION_WORDS)
_REQUEST_TERMS = {term: sort for sort, words in english.REQUEST_WORDS.items() for term in terms(" ".join(words))}
_ONLY_ASKING = _REQUEST_TERMS.keys() - FUNCTION_TERMS  # The "up" of "write-up" is also the term of UPS.
_ENGLISH_REQUEST_WORDS = {
    word + ending for words in english.REQUEST_WORDS.values() for word in words for ending in ("", "s", "es")
}
_CHINESE_REQUEST_WORDS = {word: sort for sort, words in chinese.REQUEST_WORDS.items() for word in words}
_WORD = re.compile(r"[^\W_]+(?:['.+#-]+[^\W_]+)*[+#]*")
_PLAIN_WORD = re.compile(r"(?<![A-Za-z'’])[A-Za-z]+(?![A-Za-z]|['’](?!s))")
_CAPITALIZED = re.compile(r"(?<![A-Za-z\d])(?:[A-Z]|[a-z]+[A-Z])[A-Za-z\d]*(?:\+\+|#)?")
_SENTENCE_START = re.compile(r"""(?:^|[.!?:|]\s+|\n)[\s"“‘'(*#>-]*$""")


def segments(run: str) -> list[str]:
    """The words of a run of Chinese characters. The segmenter takes 0.1 s to load, which English does not pay."""
    import rjieba

    return list(rjieba.cut(run, False))


def words_of(text: str) -> list[str]:
    """The folded words of a text in either language, in order."""
    pieces = enumerate(CJK_RUN.split(fold(text)))
    return [word for n, piece in pieces for word in (segments(piece) if n % 2 else _WORD.findall(piece))]


def _without(text: str, unwanted: Set[str]) -> str:
    return CJK_RUN.sub(lambda run: "".join(" " if word in unwanted else word for word in segments(run[0])), text)


def content_terms(text: str) -> list[str]:
    """The terms of a text without its question words and other function words."""
    unwanted = FUNCTION_TERMS - _only_like_function_words(text)
    return [term for term in terms(_without(fold(text), chinese.FUNCTION_WORDS)) if term not in unwanted]


def _only_like_function_words(text: str) -> set[str]:
    """The terms of words such as "ups" and "Doe", which share a stem with one, and of names such as "the WHO"."""
    return {
        term
        for word in _PLAIN_WORD.findall(text)
        if word.lower() not in _FUNCTION_WORDS or (word.isupper() and len(word) > 2 and not _is_shouted(text))
        for term in terms(word)
    }


def _is_shouted(text: str) -> bool:
    return text.isupper() and text.isascii() and " " in text


def request_sort(word: str) -> str | None:
    """What a word asks for, if it is one of those that ask for articles."""
    return _CHINESE_REQUEST_WORDS.get(word) or next(map(_REQUEST_TERMS.get, terms(word)), None)


def subject_of(request: str) -> str:
    """What a request for articles is about: "bees", of "list all the posts about bees"."""
    # A name that only shares its stem with a request word, as Go does with "going".
    own_names = {fold(name) for name in names(request)} - _ENGLISH_REQUEST_WORDS

    def kept(word: re.Match[str]) -> str:
        has_content = set(content_terms(word[0])) - _ONLY_ASKING
        is_topical = word[0] in own_names or CJK_RUN.search(word[0]) or has_content
        return word[0].removesuffix("'s") if is_topical else ""

    spaced = CJK_RUN.sub(r" \1 ", _without(fold(request), chinese.FUNCTION_WORDS | _CHINESE_REQUEST_WORDS.keys()))
    return " ".join(filter(None, map(kept, _WORD.finditer(spaced))))


def names(text: str) -> list[str]:
    """Capitalized words, but for those that may owe their capital to the start of a sentence."""
    return [
        word[0]
        for word in _CAPITALIZED.finditer(text)
        if content_terms(word[0].lower() if _is_shouted(text) else word[0])
        and (not word[0][1:].islower() or not _SENTENCE_START.search(text, max(0, word.start() - 6), word.start()))
    ]


def ambiguous_names(text: str) -> list[str]:
    """Acronyms that the index cannot tell from a function word, as it has UPS under "up"."""
    acronyms = (name for name in names(text) if name.isupper() and name.lower() not in _FUNCTION_WORDS)
    return [name for name in acronyms if FUNCTION_TERMS.issuperset(terms(name))]
