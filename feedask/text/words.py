"""Which words carry content, and which are names."""

import re

from feedask.text.terms import fold, terms

_FUNCTION_WORDS = """
    about above according after again against all also although am among another any anything around because before
    being between both but can could d did do does doing during each either else ever few he her here hers him his
    how however i if into it its itself just ll m many may me might more most much must my neither no nor not now
    off once only onto other our out over own please re really same shall she should since so some something such
    tell than their them then there these they those though through thus too under until up upon ve very via we what
    whatever when where whether which while who whom whose why will within without would yet you your"""
FUNCTION_TERMS = frozenset(terms(_FUNCTION_WORDS))
_CHINESE_FUNCTION_WORDS = re.compile(
    "请问|告诉我|为什么|什么时候|[是有叫]?什么|怎么样|怎么|怎样|如何|[是有]?多少[人个只位名家种次篇款台辆支座级]?|有多(?=[大长高远重快])|多久|[是有]?哪[一些个里儿位家种年天款支部座]*|是否|是不是|有没有"
    "|[是由]?谁|何时|关于|以及|[的了吗呢吧]|^是|是$"
)
_CAPITALIZED = re.compile(r"(?<![A-Za-z\d])(?:[A-Z]|[a-z]+[A-Z])[A-Za-z\d]*(?:\+\+|#)?")
_SENTENCE_START = re.compile(r"""(?:^|[.!?:|]\s+|\n)[\s"“‘'(*#>-]*$""")


def without_function_words(chinese: str, gap: str = " ") -> str:
    return _CHINESE_FUNCTION_WORDS.sub(gap, chinese)


def content_terms(text: str) -> list[str]:
    """The terms of a text without its question words and other function words."""
    return [term for term in terms(without_function_words(fold(text))) if term not in FUNCTION_TERMS]


def names(text: str) -> list[str]:
    """Capitalized words, but for those that may owe their capital to the start of a sentence."""
    return [
        word[0]
        for word in _CAPITALIZED.finditer(text)
        if content_terms(word[0])
        and (not word[0][1:].islower() or not _SENTENCE_START.search(text, max(0, word.start() - 6), word.start()))
    ]
