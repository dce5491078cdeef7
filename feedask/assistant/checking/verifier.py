"""Does a passage support a claim? Rules rule it out, and a fitted measure of shared content rules it in.

This is evidence, not proof: it compares words and numbers, and does not understand them. See docs/verifier.md.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from feedask.assistant.checking import rules
from feedask.assistant.checking.overlap import has_invention, shared_content, without_filler
from feedask.assistant.checking.rules import Fault
from feedask.assistant.signals import Sentence, analyse
from feedask.assistant.weights import Signals, score
from feedask.text.figures import figures
from feedask.text.terms import is_cjk, language_of, squash, terms
from feedask.text.words import content_terms, names

if TYPE_CHECKING:
    from feedask.semantic.models import Models

MAX_CLAIM_LENGTH = 3000
QUOTE_SENTENCES = 3
SAME_MEANING, UNRELATED_MEANING = 0.75, 0.45  # Cosine of a translation and its original.
MIN_ANCHOR_LETTERS = 12
_MARKS = re.compile(
    r"\s*\[p?\d+(?:, *p?\d+)*\]|^\s*\d{1,2}[.、] |(?:^|(?<=[:;：；]))\s*\(?\d[)）]"
)  # Citations and list numbers.


class Cited(NamedTuple):
    """A passage, with what a claim may also mention: its title, source, publish date and link."""

    text: str
    title: str = ""
    about: str = ""


@dataclass
class Verdict:
    fault: Fault | None
    checked: str = "supported"
    quotes: dict[int, str] = field(default_factory=dict)  # By the position of each passage that really bears on it.
    strength: float = 0


class _Line(NamedTuple):
    passage: int
    text: str
    terms: frozenset[str]
    span: Sentence | None  # None for a title.


def verify(
    claim: str, cited: Sequence[Cited], question: str = "", anchor: str = "", models: "Models | None" = None
) -> Verdict:
    """`anchor` is the source's own words, as a writer gives them beside a translation."""
    if len(claim) > MAX_CLAIM_LENGTH:
        return Verdict(Fault("too_long"))
    check = Check(claim, cited, question)
    if not check.lines or not check.terms:
        return Verdict(Fault("uncovered"))
    if fault := check.missing_fact():
        return Verdict(fault)
    if check.is_translation:
        return check.translation(anchor, models)
    if fault := check.contradiction():
        return Verdict(fault)
    quotes = check.quotes()
    if any(squash(quote) == squash(check.claim) for quote in quotes.values()):
        return Verdict(None, "verbatim", quotes, math.inf)
    strength = score(check.model, check.signals())
    return Verdict(None if strength > 0 else Fault("uncovered"), "supported", quotes, strength)


class Check:
    def __init__(self, claim: str, cited: Sequence[Cited], question: str) -> None:
        self.claim = _MARKS.sub("", claim).strip()
        self.cited, self.question = cited, question
        self.words = rules.LINK.sub(" ", self.claim)
        self.terms = content_terms(without_filler(self.words))
        self.figures = figures(self.words)
        self.source = "\n".join(f"{each.title}\n{each.text}\n{each.about}" for each in cited)
        self.lines: list[_Line] = []
        for n, each in enumerate(cited):
            self.lines += (
                _Line(n, each.text[s.start : s.end], frozenset(s.terms), s) for s in analyse(each.text).sentences
            )
            self.lines += [_Line(n, each.title, frozenset(terms(each.title)), None)] * bool(each.title)
        self.context = set(terms(" ".join(f"{each.title} {each.about}" for each in cited)))
        # A figure that the source has is covered, however it is spelled there.
        self.keys = rules.figure_keys(figures(self.source)) if self.figures else set()
        self.spelled = {term for figure in self.figures if figure.key in self.keys for term in terms(figure.written)}
        self.context |= self.spelled
        self.known = self.context.union(*(line.terms for line in self.lines))
        self.is_chinese = sum(map(is_cjk, self.terms)) > len(self.terms) / 4
        self.model = "claim.zh" if self.is_chinese else "claim.en"

    @cached_property
    def is_translation(self) -> bool:
        languages = {language_of(each.text or each.title) != "en" for each in self.cited}
        own_script = [term for term in self.terms if is_cjk(term) == self.is_chinese]
        is_shared = sum(term in self.known for term in own_script) > len(own_script) / 2
        return (
            (not self.is_chinese) in languages
            and not is_shared
            and (len(languages) == 1 or not self.known & set(own_script))
        )

    @cached_property
    def ranked(self) -> list[_Line]:
        """The sentences that share most with the claim, best first."""
        own = set(self.terms)
        return sorted(self.lines, key=lambda line: (-len(own & line.terms), line.span is None, len(line.terms)))

    @property
    def closest(self) -> list[_Line]:
        return self.ranked[:4]

    def missing_fact(self) -> Fault | None:
        fault = (
            rules.other_currency(self.words, self.source)
            or rules.missing_link(self.claim, self.source)
            or rules.missing_figure(self.figures, self.keys)
        )
        if fault or (self.is_translation and not self.is_chinese):  # A Chinese source has no name in Latin letters.
            return fault
        absent = rules.missing_names(self.words, self.known, self.source)
        opener = re.match(r"[A-Z][a-z]+", self.words)
        # A name that is not there is let pass only if it comes from the question, and stands in for no other name.
        displaced = [name for name in names(f"of {self.closest[0].text}") if not set(terms(name)) <= set(self.terms)]
        if opener and displaced and self._opens_with_another_name(opener[0]):
            absent.append(opener[0])
        unexcused = (name for name in absent if displaced or not set(terms(name)) <= set(terms(self.question)))
        return next((Fault("name", name) for name in unexcused), None)

    def _opens_with_another_name(self, opener: str) -> bool:
        """Whether the first word, whose capital says nothing, is all that differs from a sentence about a name."""
        is_absent = bool(content_terms(opener)) and not self.known.issuperset(terms(opener))
        theirs = re.match(r"(?:The )?([A-Z]\w+)", self.closest[0].text)
        is_name = bool(theirs and content_terms(theirs[1]) and not re.search(rf"\b{theirs[1].lower()}\b", self.source))
        return is_absent and is_name and self.closest[0].terms.issuperset(self.terms[1:])

    def contradiction(self) -> Fault | None:
        known = self.known | set(terms(self.question))
        is_invented = has_invention(self.words, known, self.closest[0].terms | self.spelled, self.is_chinese)
        nearby = figures(self.closest[0].text)
        elsewhere = (
            [figure for line in self.closest[1:] for figure in figures(line.text) if figure in self.figures]
            if self._is_spread
            else []
        )
        return (
            rules.missing_quotation(self.words, self.source)
            or rules.misplaced_figure(self.figures, nearby + elsewhere)
            or rules.flipped(self.words, [line.text for line in self.closest])
            or (Fault("uncovered") if is_invented else None)
        )

    @property
    def _is_spread(self) -> bool:
        """Whether the claim draws on more than one sentence."""
        words = {term for term in self.terms if not term[0].isdigit()} - self.closest[0].terms - self.context
        return bool(words) or len(self.figures) > 1 or len(self.cited) > 1

    def signals(self) -> Signals:
        return shared_content(self.words, self.known, [line.terms | self.context for line in self.ranked[:50]])

    def quotes(self) -> dict[int, str]:
        """For each passage that bears on the claim, the shortest run of sentences that holds the most of it."""
        own = set(self.terms)
        best: dict[int, tuple[float, set[str], str]] = {}
        for n, line in enumerate(self.lines):
            held: set[str] = set()
            for extra, last in enumerate(self.lines[n : n + QUOTE_SENTENCES]):
                if last.passage != line.passage or (extra and not (line.span and last.span)):
                    break
                held = held | (own & last.terms)
                worth = len(held) + sum(term[0].isdigit() for term in held) - 0.9 * extra - 0.5 * (line.span is None)
                if line.passage not in best or worth > best[line.passage][0]:
                    text = (
                        self.cited[line.passage].text[line.span.start : last.span.end]
                        if line.span and last.span
                        else line.text
                    )
                    best[line.passage] = (worth, held, text)
        quotes: dict[int, str] = {}
        seen: set[str] = set()
        for n, (_, held, text) in sorted(best.items(), key=lambda item: -item[1][0]):
            if (
                not quotes
                or len(held) >= len(own) * 0.6
                or len(held - seen) > 1
                or any(t[0].isdigit() for t in held - seen)
            ):
                quotes[n], seen = text, seen | held
        return quotes

    def translation(self, anchor: str, models: "Models | None") -> Verdict:
        """Words cannot be compared across languages, so something else must tie the claim to one sentence."""
        # The 1.22 of "Go 1.22" is part of a name, and a shared name ties nothing.
        counted = {
            f.key for f in self.figures if f.is_exact and (not f.is_label or re.fullmatch(r"\d{4}|\w+:\d+", f.key))
        }
        about = rules.figure_keys(figures(" ".join(f"{each.title} {each.about}" for each in self.cited)))
        is_anchored = len(squash(anchor).encode()) >= MIN_ANCHOR_LETTERS and len(terms(anchor)) > len(
            names(f"of {anchor}")
        )
        meanings = [0.0] * len(self.lines)
        if models:
            vectors = models.embed([self.words, *(line.text for line in self.lines)])
            meanings = list(map(float, vectors[1:] @ vectors[0]))
        tied = []
        for line, meaning in zip(self.lines, meanings, strict=True):
            keys = rules.figure_keys(figures(line.text))
            has_anchor = is_anchored and (
                squash(anchor) in squash(line.text) or (len(line.terms) > 3 and squash(line.text) in squash(anchor))
            )
            if counted <= keys | about and (has_anchor or counted & keys or meaning >= SAME_MEANING):
                tied.append((has_anchor + len(counted & keys) + meaning, meaning, line))
        strength, meaning, line = max(tied, key=lambda tie: tie[0], default=(0, 0, self.lines[0]))
        if not tied or (models and meaning < UNRELATED_MEANING):
            return Verdict(Fault("untied"))
        negations = {rules.is_negated(clause) for clause in rules.clauses(line.text)}
        if rules.is_negated(self.words) not in negations or rules.says_the_opposite(self.words, line.text):
            return Verdict(Fault("negation"))
        return Verdict(None, "translated", {line.passage: line.text}, strength)
