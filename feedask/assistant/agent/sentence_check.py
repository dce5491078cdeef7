"""Check each sentence of a draft against the passages that the model was shown."""

import re
from dataclasses import replace
from datetime import UTC, tzinfo
from typing import TYPE_CHECKING, NamedTuple

from feedask.assistant.agent.framing import only_frames
from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.second_reading import Readings
from feedask.assistant.agent.statements import Statement
from feedask.assistant.answer import Check, Checker, is_table_row
from feedask.assistant.answering.candidates import headline
from feedask.assistant.checking.comparison import Cited
from feedask.assistant.checking.rules import Fault
from feedask.assistant.checking.verifier import Verdict, verify
from feedask.assistant.question.parsed import Question
from feedask.assistant.search.wanted import analyse
from feedask.messages.times import day
from feedask.store.records import Passage
from feedask.text.figures import figures
from feedask.text.plain import one_line, shorten
from feedask.text.terms import terms

if TYPE_CHECKING:
    from feedask.models.local import Models

MAX_STATEMENTS = 60
OTHER_PASSAGES_TRIED, OTHER_PASSAGES_READ = 6, 2  # For a wrong ref: by words, and by the slower model.
CITED_FOR_FRAMING = 3


class Checked(NamedTuple):
    statement: Statement
    refs: list[str]
    verdict: Verdict


class SentenceCheck:
    def __init__(self, ledger: Ledger, question: Question, models: "Models | None", readings: Readings) -> None:
        self.readable: dict[str, list[Passage]] = {}  # The sentences whose meaning only the word check has judged.
        self._ledger, self._question, self._models, self._readings = ledger, question, models, readings

    def check_all(self, statements: list[Statement]) -> list[Checked]:
        too_many = [Checked(each, [], Verdict(Fault("too_long"))) for each in statements[MAX_STATEMENTS:]]
        return self._with_framing([*map(self.check, statements[:MAX_STATEMENTS]), *too_many])

    def check(self, statement: Statement) -> Checked:
        refs = [ref for ref in statement.refs if ref in self._ledger.passages]
        unknown = Fault("unknown_ref", statement.refs[0]) if statement.refs else Fault("no_ref")
        checked = Checked(statement, refs, self._verify(statement, refs) if refs else Verdict(unknown))
        if checked.verdict.fault and not statement.text.endswith((":", "：")):
            checked = self.from_another_passage(statement, refs) or checked
        if checked.verdict.checker is not Checker.WORDS:
            return checked
        if statement.text in self._readings:
            reading = replace(checked.verdict, fault=self._readings[statement.text], checker=Checker.SECOND_READING)
            return checked._replace(verdict=reading)
        self.readable[statement.text] = [self._ledger.passages[ref] for ref in checked.refs]
        return checked

    def _verify(self, statement: Statement, refs: list[str]) -> Verdict:
        cited = [as_cited(self._ledger.passages[ref], self._question.now.tzinfo) for ref in refs]
        if statement.is_code:
            return _code_verdict(statement.text, cited)
        return verify(statement.text, cited, self._question.text, statement.anchor, self._models)

    def from_another_passage(self, statement: Statement, tried: list[str]) -> Checked | None:
        """For a translation that only words have checked, a shared number is too little to go on here."""
        own, passages = set(terms(f"{statement.text} {statement.anchor}")), self._ledger.passages
        shared = {
            ref: len(own & analyse(f"{p.article.title} {p.text}").terms)
            for ref, p in passages.items()
            if [ref] != tried
        }
        most = OTHER_PASSAGES_READ if self._models else OTHER_PASSAGES_TRIED
        for ref in sorted(shared, key=lambda ref: -shared[ref])[:most]:
            verdict = self._verify(statement, [ref])
            if not verdict.fault and (verdict.checked is not Check.TRANSLATED or statement.anchor or self._models):
                return Checked(statement, [ref], verdict)
        return None

    def _with_framing(self, checked: list[Checked]) -> list[Checked]:
        """A lead-in or a count stands on the sentences that passed. A lead-in that says more is just left out."""
        passed = [each for each in checked if not each.verdict.fault]
        backing = {each.refs[n]: quote for each in reversed(passed) for n, quote in each.verdict.quotes.items()}
        counts = self._true_counts(checked, list(backing))
        if not backing and self._ledger.totals:  # A bare count cites the first of the articles counted.
            first = list(self._ledger.passages.items())[:CITED_FOR_FRAMING]
            backing = {ref: headline(passage) for ref, passage in first}
        articles = (self._ledger.passages[ref].article for ref in backing)
        credits = (f"{article.source} {article.labels}" for article in articles)
        known = " ".join([self._question.text, *(each.statement.text for each in passed), *credits])
        refs = list(reversed(backing))[:CITED_FOR_FRAMING]
        kept = []
        for each in checked:
            text = each.statement.text
            if each.verdict.fault and backing and only_frames(text, known, counts):
                quotes = {n: backing[ref] for n, ref in enumerate(refs)}
                kept.append(Checked(each.statement, refs, Verdict(None, quotes=quotes)))
                self.readable.pop(text, None)
            elif each.verdict.fault and text.endswith((":", "：")) and not figures(text):
                self.readable.pop(text, None)
            else:
                kept.append(each)
        return kept

    def _true_counts(self, checked: list[Checked], cited: list[str]) -> set[int]:
        """The tools' totals, the number of articles cited, and that of a list's items if they all passed."""
        counts = self._ledger.totals | {len({self._ledger.passages[ref].article.id for ref in cited})}
        listed = [each for each in checked if each.statement.opener.strip()]
        if not any(each.verdict.fault for each in listed):
            statements = (each.statement for each in listed)
            counts.add(len({each.text if is_table_row(each.text) else each.block for each in statements}))
        return counts


def _code_verdict(block: str, cited: list[Cited]) -> Verdict:
    """Code is never paraphrased: it must stand in the passage, but for its spacing."""
    pattern = r"\s+".join(map(re.escape, block.partition("\n")[2].removesuffix("```").split()))
    found = ((n, re.search(pattern, each.text)) for n, each in enumerate(cited) if pattern)
    quotes = {n: match[0] for n, match in found if match}
    if not quotes:
        return Verdict(Fault("quotation", shorten(one_line(block), 60)))
    return Verdict(None, Check.VERBATIM, quotes=quotes)


def as_cited(passage: Passage, zone: tzinfo | None) -> Cited:
    article = passage.article
    dates = {day("en", article.published_at, each) for each in (zone, UTC)} if article.published_at else set()
    about = "\n".join([*article.source_names, *article.authors, passage.heading])
    return Cited(passage.text, article.title, about, " ".join(sorted(dates)))
