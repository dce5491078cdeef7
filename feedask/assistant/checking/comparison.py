"""A claim beside the passages that it cites, taken apart for comparing."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from feedask.assistant.checking.live_links import LINK
from feedask.assistant.checking.overlap import without_filler
from feedask.assistant.checking.rounding import is_worked_out, rounded_from, with_half_in_figures
from feedask.assistant.search.wanted import analyse
from feedask.text.figures import Figure, figure_keys, figures
from feedask.text.numbers import MONTH
from feedask.text.terms import is_cjk, language_of, terms
from feedask.text.words import content_terms

QUOTE_SENTENCES = 3
SENTENCE_COST, TITLE_COST = 0.9, 0.5  # In shared terms: a further sentence must bring at least one.
SAYS_IT_TOO = 0.6
# Citation marks and list numbers.
_MARKS = re.compile(r"\s*\[p?\d+(?:, *p?\d+)*\]|^\s*\d{1,2}[.、] |(?:^|(?<=[:;：；]))\s*\(?\d[)）]")
_ATTRIBUTES = re.compile(
    r"\b(?:report|publish|wr[io]te|written|sa(?:id|ys)|article|post|piece|review|column|essay|issue|as of|dated)"
    r"|[(（]|报道|[称讯写]|发[表布]|截至|文章",
    re.IGNORECASE,
)
_OPENS_WITH_A_DATE = re.compile(rf"(?:(?:On|In|By) )?(?:\d|(?i:{MONTH})\b)")


class Cited(NamedTuple):
    text: str
    title: str = ""
    about: str = ""  # Its heading, source and authors, each on a line, which a claim may mention too.
    published: str = ""  # A claim may give this as when it was reported, never as when it happened.


class Stretch(NamedTuple):
    """One or more sentences of a passage, or its title."""

    passage: int
    text: str
    terms: frozenset[str]
    span: tuple[int, int] | None  # None for a title.


class Comparison:
    def __init__(self, claim: str, cited: Sequence[Cited]) -> None:
        self.claim, self.cited = _MARKS.sub("", claim).replace("`", "").strip(), cited
        self.words = with_half_in_figures(LINK.sub(" ", self.claim), [each.text for each in cited])
        self.terms = content_terms(without_filler(self.words))
        self.is_chinese = sum(map(is_cjk, self.terms)) > len(self.terms) / 4
        self.lines: list[Stretch] = []
        for n, each in enumerate(cited):
            self.lines += (
                Stretch(n, each.text[s.start : s.end], frozenset(s.terms), s[:2]) for s in analyse(each.text).sentences
            )
            if each.title:
                self.lines.append(Stretch(n, each.title, frozenset(terms(each.title)), None))
        may_be_dated = self._may_give_the_publish_date()
        self.about = " ".join(f"{each.title}. {each.about} {each.published if may_be_dated else ''}" for each in cited)
        self.source = "\n".join([*(each.text for each in cited), self.about])
        self.figures = figures(self.words)
        self.source_figures = figures(self.source) if self.figures else []
        # A source says "on 4 May", and leaves the year to its date.
        years = {each.published[:4] for each in cited}
        self.keys = {figure.key for figure in self.source_figures} | years
        self.figures = list(map(self._as_in_the_source, self.figures))
        self.about_keys = figure_keys(self.about) | years
        # The rules judge a figure by value, so its words count as covered however the source spells or rounds it.
        self.spelled = {t for f in self.figures for t in terms(f"{f.written} {f.unit_written}")}
        self.context = set(terms(self.about)) | self.spelled
        self.known = self.context.union(*(line.terms for line in self.lines))

    def _may_give_the_publish_date(self) -> bool:
        """As when it was reported, or as the date of a line of news whose own sentence gives none."""
        is_by_name = any(name and name in self.words for each in self.cited for name in each.about.split("\n"))
        if _ATTRIBUTES.search(self.words) or is_by_name:
            return True
        own_dates = any(key.startswith("day:") for line in self.ranked[:1] for key in figure_keys(line.text))
        return bool(_OPENS_WITH_A_DATE.match(self.words)) and not own_dates

    def _as_in_the_source(self, figure: Figure) -> Figure:
        """An honest rounding takes the key of the figure that it rounds, so that every rule compares the two."""
        if figure.key in self.keys:
            return figure
        if exact := rounded_from(figure, self.words, self.source_figures):
            return figure._replace(key=exact.key)
        if is_worked_out(figure, self.words, [line.text for line in self.lines]):
            return figure._replace(is_exact=False)
        return figure

    def figures_in(self, clause: str) -> list[Figure]:
        by_spelling = {figure.written: figure for figure in self.figures}
        return [by_spelling.get(figure.written, figure) for figure in figures(clause)]

    @cached_property
    def is_translation(self) -> bool:
        languages = {language_of(each.text or each.title) != "en" for each in self.cited}
        own_script = [term for term in self.terms if is_cjk(term) == self.is_chinese and term not in self.spelled]
        is_shared = sum(term in self.known for term in own_script) > len(own_script) / 2
        return (
            (not self.is_chinese) in languages
            and not is_shared
            and (len(languages) == 1 or not self.known & set(own_script))
        )

    @cached_property
    def ranked(self) -> list[Stretch]:
        """The sentences that share most with the claim, best first."""
        own = set(self.terms)
        return sorted(self.lines, key=lambda line: (-len(own & line.terms), line.span is None, len(line.terms)))

    def runs(self, longest: int) -> list[tuple[Stretch, int]]:
        """Every run of neighbouring sentences, with how many it has."""
        found = []
        for n, first in enumerate(self.lines):
            run = first
            found.append((run, 1))
            for count, last in enumerate(self.lines[n + 1 : n + longest], 2):
                if not (first.span and last.span) or last.passage != first.passage:
                    break
                span = first.span[0], last.span[1]
                text = self.cited[first.passage].text[slice(*span)]
                run = Stretch(first.passage, text, run.terms | last.terms, span)
                found.append((run, count))
        return found

    def quotes(self) -> dict[int, str]:
        """For each passage that bears on the claim, the shortest run of sentences that holds the most of it."""
        own = set(self.terms)
        best: dict[int, Stretch] = {}
        for run, _ in sorted(self.runs(QUOTE_SENTENCES), key=lambda each: -_worth_as_a_quote(own, *each)):
            best.setdefault(run.passage, run)
        quotes: dict[int, str] = {}
        seen: set[str] = set()
        for run in best.values():
            held = own & run.terms
            if not quotes or held - seen or len(held) >= len(own) * SAYS_IT_TOO:
                quotes[run.passage], seen = run.text, seen | held
        return quotes


def _worth_as_a_quote(wanted: set[str], run: Stretch, sentence_count: int) -> float:
    held = wanted & run.terms
    figure_count = sum(term[0].isdigit() for term in held)
    return len(held) + figure_count - SENTENCE_COST * sentence_count - (TITLE_COST if run.span is None else 0)
