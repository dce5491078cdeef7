"""Measure how much of what a question asks is in a text."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from feedask.assistant.question.parsed import Expects, Part
from feedask.store.library import Library
from feedask.text.numbers import MONTH, WEEKDAYS
from feedask.text.sentences import sentence_spans
from feedask.text.terms import fold, is_cjk, language_of, terms
from feedask.text.words import names

# Left uncompiled: a question needs one of these at most.
_DATE = rf"\b(?:19|20)\d\d\b|\d ?[年月日]|世纪|\b(?=[A-Z])(?i:{MONTH}|{'|'.join(WEEKDAYS)}|yesterday|today|tomorrow)\b"
_MONEY = (
    r"(?i)[$€£¥元块价费]|\b(?:cost(?:s|ing)?|pric(?:e[sd]?|ing)|pays?|paid|fees?|worth"
    r"|dollars?|euros?|pounds?|yuan|cents?|bills?|sells?|sold)\b"
)
_DEFINES = r"([^,，。]{1,40}?)(?: (?:is|are) (?:an?|the|\w+s)\b| refers to| means|是|指的是)"
_NUMBER = (
    r"(?<![\d.,])(?!\d{4} ?年)\d+(?:[.,]\d+)*(?![\d.,]* ?[月日])"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|half|dozen|hundred|thousand|[mb]illion)s?\b"
    r"|[两二三四五六七八九十百千万][个位名次年天人座家项倍]"
)


LONG_QUESTION_TERMS = 7
BACKGROUND_WEIGHT = 0.6  # What the conversation is about counts for less than what is being asked.
_PRICE_TERMS = frozenset(["price", "cost", "价格", "售价"])


class Sentence(NamedTuple):
    start: int
    end: int
    terms: list[str]


class Analysed(NamedTuple):
    sentences: list[Sentence]
    terms: frozenset[str]
    language: str


@lru_cache(maxsize=512)
def analyse(text: str) -> Analysed:
    sentences = [Sentence(start, end, terms(text[start:end], for_index=True)) for start, end in sentence_spans(text)]
    return Analysed(sentences, frozenset().union(*(sentence.terms for sentence in sentences)), language_of(text))


class Wanted:
    """The words of a question, each weighted by its rarity in the store."""

    def __init__(self, part: Part, library: Library) -> None:
        self.part = part
        self.language = language_of(part.query)
        self.rarity = {term: library.rarity(term) for term in part.terms}
        if part.background:
            for term in self.rarity.keys() - part.own_terms:
                self.rarity[term] *= BACKGROUND_WEIGHT
        if part.expects is Expects.PRICE:  # Any word for it will do, and `has_kind` looks for one.
            others = {term: weight for term, weight in self.rarity.items() if term not in _PRICE_TERMS}
            self.rarity = others or self.rarity
        self.unknown = {term for term in self.rarity if not library.frequency(term)}
        # Pairs of characters that were left out as particles, in case they belong to a name such as 美的.
        self.as_written = {term for term in terms(part.subject or part.text) if is_cjk(term)} - self.rarity.keys()
        self._pairs = set(pairwise(part.terms))
        self._characters = [term for term in self.rarity if len(term) == 1 and is_cjk(term)]
        self._units = self._weigh_units()
        self._total = sum(weight for weight, _ in self._units) or 1

    def _weigh_units(self) -> list[tuple[float, set[str]]]:
        """A word is a unit, and so is a Chinese character, which is present where either pair that holds it is.

        A pair that straddles two words is rare by accident, so a character weighs by the commoner of its pairs.
        """
        holders: dict[str, set[str]] = {}
        for term in self.rarity:
            units = list(term) if is_cjk(term) else [term]
            for unit in units:
                holders.setdefault(unit, set()).add(term)
        return [
            (min(map(self.rarity.__getitem__, each)) / (2 if is_cjk(unit) else 1), each)
            for unit, each in holders.items()
        ]

    @property
    def is_long(self) -> bool:
        return self.language == "en" and len(self.rarity) >= LONG_QUESTION_TERMS

    def found_in(self, text: str, its_terms: frozenset[str] | list[str]) -> set[str]:
        found = self.rarity.keys() & its_terms
        return found | {char for char in self._characters if char in fold(text)} if self._characters else found

    def coverage(self, found: set[str]) -> float:
        if not found:
            return 0.0
        return sum(weight for weight, holders in self._units if not found.isdisjoint(holders)) / self._total

    def weight(self, found: set[str]) -> float:
        return self.coverage(found) * self._total

    def rarest_missing(self, found: set[str]) -> float:
        return max((weight for weight, holders in self._units if found.isdisjoint(holders)), default=0)

    def phrasing(self, its_terms: list[str]) -> float:
        """The share of the question's neighbouring terms that are neighbours in the text too."""
        return len(self._pairs.intersection(pairwise(its_terms))) / (len(self._pairs) or 1)

    @cached_property
    def name_terms(self) -> set[str]:
        return {term for name in names(self.part.text) for term in terms(name)} & self.rarity.keys()

    @cached_property
    def number_terms(self) -> set[str]:
        return {term for term in self.rarity if term[0].isdigit()}

    def has_kind(self, sentence: str) -> bool:
        """Whether the sentence holds the kind of thing that is asked for, and which the question does not."""
        if self.part.expects is Expects.DEFINITION:
            subject = re.match(_DEFINES, sentence)
            return bool(subject and self.coverage(self.found_in(subject[1], terms(subject[1]))) > 0.99)
        if self.part.expects is Expects.NAME:
            return any(name not in self.part.text for name in names(sentence)) or language_of(sentence) != "en"
        if self.part.expects is Expects.PRICE and not re.search(_MONEY, sentence):
            return False
        pattern = {Expects.DATE: _DATE, Expects.NUMBER: _NUMBER, Expects.PRICE: _NUMBER}.get(self.part.expects)
        return bool(pattern and any(found not in self.part.text for found in re.findall(pattern, sentence)))
