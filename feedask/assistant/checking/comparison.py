"""A claim beside the passages that it cites, taken apart for comparing."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from feedask.assistant.checking.live_links import LINK
from feedask.assistant.checking.overlap import without_filler
from feedask.assistant.search.wanted import analyse
from feedask.text.figures import figure_keys, figures
from feedask.text.terms import is_cjk, language_of, terms
from feedask.text.words import content_terms

QUOTE_SENTENCES = 3
# Citation marks and list numbers.
_MARKS = re.compile(r"\s*\[p?\d+(?:, *p?\d+)*\]|^\s*\d{1,2}[.、] |(?:^|(?<=[:;：；]))\s*\(?\d[)）]")
_ATTRIBUTES = re.compile(
    r"\b(?:report|publish|wrote|writes|sa(?:id|ys)|article|post|as of|dated)|\(|（|报道|[称讯]|发表|截至|文章", re.I
)


class Cited(NamedTuple):
    text: str
    title: str = ""
    about: str = ""  # Its heading, source and author, which a claim may mention too.
    published: str = ""  # A claim may give this as when it was reported, never as when it happened.


class Line(NamedTuple):
    """One or more sentences of a passage, or its title."""

    passage: int
    text: str
    terms: frozenset[str]
    span: tuple[int, int] | None  # None for a title.


class Comparison:
    def __init__(self, claim: str, cited: Sequence[Cited]) -> None:
        self.claim, self.cited = _MARKS.sub("", claim).strip(), cited
        self.words = LINK.sub(" ", self.claim)
        self.terms = content_terms(without_filler(self.words))
        self.is_chinese = sum(map(is_cjk, self.terms)) > len(self.terms) / 4
        self.lines: list[Line] = []
        for n, each in enumerate(cited):
            self.lines += (
                Line(n, each.text[s.start : s.end], frozenset(s.terms), s[:2]) for s in analyse(each.text).sentences
            )
            self.lines += [Line(n, each.title, frozenset(terms(each.title)), None)] * bool(each.title)
        is_attributed = bool(_ATTRIBUTES.search(self.words))
        self.about = " ".join(f"{each.title}. {each.about} {each.published * is_attributed}" for each in cited)
        self.source = "\n".join([*(each.text for each in cited), self.about])
        self.figures = figures(self.words)
        self.source_figures = figures(self.source) if self.figures else []
        # A source says "on 4 May", and leaves the year to its date.
        years = {each.published[:4] for each in cited}
        self.keys = {figure.key for figure in self.source_figures} | years
        self.about_keys = figure_keys(self.about) | years
        # A figure that the source has is covered, however it and its unit are spelled there.
        self.spelled = {t for f in self.figures if f.key in self.keys for t in terms(f"{f.written} {f.unit_written}")}
        self.context = set(terms(self.about)) | self.spelled
        self.known = self.context.union(*(line.terms for line in self.lines))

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
    def ranked(self) -> list[Line]:
        """The sentences that share most with the claim, best first."""
        own = set(self.terms)
        return sorted(self.lines, key=lambda line: (-len(own & line.terms), line.span is None, len(line.terms)))

    def runs(self, longest: int) -> list[tuple[Line, int]]:
        """Every run of neighbouring sentences, with how many it has."""
        found = []
        for n, first in enumerate(self.lines):
            found.append((run := first, 1))
            for count, last in enumerate(self.lines[n + 1 : n + longest], 2):
                if not (first.span and last.span) or last.passage != first.passage:
                    break
                span = first.span[0], last.span[1]
                found.append(
                    (
                        run := Line(
                            first.passage, self.cited[first.passage].text[slice(*span)], run.terms | last.terms, span
                        ),
                        count,
                    )
                )
        return found

    def quotes(self) -> dict[int, str]:
        """For each passage that bears on the claim, the shortest run of sentences that holds the most of it."""
        own = set(self.terms)

        def worth(each: tuple[Line, int]) -> float:
            held = own & each[0].terms
            return len(held) + sum(term[0].isdigit() for term in held) - 0.9 * each[1] - 0.5 * (each[0].span is None)

        best: dict[int, Line] = {}
        for run, _ in sorted(self.runs(QUOTE_SENTENCES), key=worth, reverse=True):
            best.setdefault(run.passage, run)
        quotes: dict[int, str] = {}
        seen: set[str] = set()
        for run in best.values():
            new = own & run.terms - seen
            if not quotes or len(own & run.terms) >= len(own) * 0.6 or len(new) > 1 or any(t[0].isdigit() for t in new):
                quotes[run.passage], seen = run.text, seen | new
        return quotes
