"""Turn a model's draft into an Answer in which only what passed the verifier is a claim."""

import re
from dataclasses import replace
from datetime import UTC, tzinfo
from typing import TYPE_CHECKING, NamedTuple

from feedask.assistant.agent.framing import checked_header, only_frames
from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.second_reading import Readings
from feedask.assistant.agent.statements import Statement, parse_draft
from feedask.assistant.answer import Answer, Check, Checker, Claim, Inference, Status, Unverified, is_table_row
from feedask.assistant.answering.candidates import headline
from feedask.assistant.answering.choosing import MAX_LEADS
from feedask.assistant.checking import rules
from feedask.assistant.checking.comparison import Cited
from feedask.assistant.checking.live_links import LINK, defang
from feedask.assistant.checking.rules import Fault
from feedask.assistant.checking.verifier import Verdict, verify
from feedask.assistant.question.parsed import Expects, Question
from feedask.assistant.search.tools import describe
from feedask.assistant.search.wanted import analyse
from feedask.messages import say
from feedask.messages.times import day
from feedask.store.records import Passage
from feedask.text.figures import figure_keys, figures
from feedask.text.plain import one_line, shorten
from feedask.text.terms import terms

if TYPE_CHECKING:
    from feedask.models.local import Models

MAX_STATEMENTS = 60
OTHER_PASSAGES_TRIED, OTHER_PASSAGES_READ = 6, 2  # For a wrong ref: by words, and by the slower model.
MAX_ASIDE_LENGTH = 600
_TELLS_OF_AN_EVENT = re.compile(r"\b(?:was|were|had|did|won|will|\w{3,}ed (?:in|on|last|to|that|the))\b|[了曾已]|将于")


class Checked(NamedTuple):
    statement: Statement
    refs: list[str]
    verdict: Verdict


class Review:
    def __init__(
        self, draft: str, ledger: Ledger, question: Question, models: "Models | None", readings: Readings
    ) -> None:
        self.draft, self.answer = draft, Answer(Status.ANSWERED)
        self.readable: dict[str, list[Passage]] = {}  # The sentences whose meaning only the word check has judged.
        self.faults: list[Unverified] = []  # As the model is told them.
        self._ledger, self._question, self._models, self._readings = ledger, question, models, readings
        self._language = question.language
        self._backed: dict[str, list[int]] = {}  # The citations that each ref has earned.
        self._build(parse_draft(draft))

    @property
    def has_faults_of_form(self) -> bool:
        return any(fault.text not in self.readable for fault in self.faults)

    @property
    def worth(self) -> int:
        """How many of its sentences stand, or may yet."""
        return len({claim.text for claim in self.answer.claims} | self.readable.keys())

    def _build(self, statements: list[Statement]) -> None:
        answer, claims = self.answer, [each for each in statements if each.role == "claim"]
        checked = [
            self._check(each) if n < MAX_STATEMENTS else Checked(each, [], Verdict(Fault("too_long")))
            for n, each in enumerate(claims)
        ]
        checked = self._with_framing(checked)
        block = None
        for each in checked:
            statement = each.statement
            within = "\n" if is_table_row(statement.text) else " "
            if self._add(each, within if statement.block == block else checked_header(statement.opener, self._known)):
                block = statement.block
        stop = next((each for each in statements if each.role in ("missing", "partly", "ask")), None)
        is_refusal = bool(stop and (not answer.claims or (stop is statements[0] and stop.role != "partly")))
        for statement in statements:
            if statement.role in ("inference", "background", "next") and statement.text:
                self._aside(statement, is_refusal)
        if stop:
            self._stop_short(stop.role, shorten(defang(stop.text), MAX_ASIDE_LENGTH), is_refusal)
        has_lost_its_point = any(each.text == defang(statements[0].text) for each in answer.unverified)
        if answer.claims and has_lost_its_point:
            answer.status = Status.PARTIAL
            answer.unfinished.append(say(self._language, "conclusion_unverified"))

    @property
    def _known(self) -> str:
        passages = (f"{p.article.source} {p.article.labels} {p.text}" for p in self._ledger.passages.values())
        return " ".join([self._question.text, *passages])

    def _check(self, statement: Statement) -> Checked:
        refs = [ref for ref in statement.refs if ref in self._ledger.passages]
        unknown = Fault("unknown_ref", statement.refs[0]) if statement.refs else Fault("no_ref")
        checked = Checked(statement, refs, self._verify(statement, refs) if refs else Verdict(unknown))
        if checked.verdict.fault and not statement.text.endswith((":", "：")):
            checked = self._from_another_passage(statement, refs) or checked
        if checked.verdict.checker is not Checker.WORDS:
            return checked
        if statement.text in self._readings:
            return checked._replace(
                verdict=replace(checked.verdict, fault=self._readings[statement.text], checker=Checker.SECOND_READING)
            )
        self.readable[statement.text] = [self._ledger.passages[ref] for ref in checked.refs]
        return checked

    def _verify(self, statement: Statement, refs: list[str]) -> Verdict:
        cited = [as_cited(self._ledger.passages[ref], self._question.now.tzinfo) for ref in refs]
        if statement.is_code:
            return _code_verdict(statement.text, cited)
        return verify(statement.text, cited, self._question.text, statement.anchor, self._models)

    def _from_another_passage(self, statement: Statement, tried: list[str]) -> Checked | None:
        """For a translation that only words have checked, a shared number is too little to go on here."""
        own, passages = set(terms(f"{statement.text} {statement.anchor}")), self._ledger.passages
        shared = {
            ref: len(own & analyse(f"{p.article.title} {p.text}").terms)
            for ref, p in passages.items()
            if [ref] != tried
        }
        for ref in sorted(shared, key=lambda ref: -shared[ref])[
            : OTHER_PASSAGES_READ if self._models else OTHER_PASSAGES_TRIED
        ]:
            verdict = self._verify(statement, [ref])
            if not verdict.fault and (verdict.checked is not Check.TRANSLATED or statement.anchor or self._models):
                return Checked(statement, [ref], verdict)
        return None

    def _with_framing(self, checked: list[Checked]) -> list[Checked]:
        """A lead-in or a count stands on the sentences that passed. A lead-in that says more is just left out."""
        passed = [each for each in checked if not each.verdict.fault]
        backing = {each.refs[n]: quote for each in reversed(passed) for n, quote in each.verdict.quotes.items()}
        articles = [self._ledger.passages[ref].article for ref in backing]
        rows = [each for each in checked if each.statement.opener.strip()]
        counts = self._ledger.totals | {len({article.id for article in articles})}
        if all(not row.verdict.fault for row in rows):
            counts.add(
                len({row.statement.text if is_table_row(row.statement.text) else row.statement.block for row in rows})
            )
        if not backing and self._ledger.totals:  # A bare count cites the first of the articles counted.
            backing = {ref: headline(passage) for ref, passage in list(self._ledger.passages.items())[:3]}
            articles = [self._ledger.passages[ref].article for ref in backing]
        known = " ".join(
            [
                self._question.text,
                *(each.statement.text for each in passed),
                *(f"{a.source} {a.labels}" for a in articles),
            ]
        )
        kept = []
        for each in checked:
            text = each.statement.text
            if each.verdict.fault and backing and only_frames(text, known, counts):
                refs = list(reversed(backing))[:3]
                kept.append(
                    Checked(each.statement, refs, Verdict(None, quotes=dict(enumerate(map(backing.__getitem__, refs)))))
                )
            elif not each.verdict.fault or not text.endswith((":", "：")) or figures(text):
                kept.append(each)
                continue
            self.readable.pop(text, None)
        return kept

    def _add(self, checked: Checked, lead: str) -> bool:
        statement, refs, verdict = checked
        if verdict.fault:
            self._reject(statement, verdict.fault)
            return False
        quotes = [(self._ledger.passages[refs[n]], quote) for n, quote in verdict.quotes.items()]
        claim = self.answer.add_claim(Claim(statement.text, [], verdict.checked, lead, checker=verdict.checker), quotes)
        for ref in {*statement.refs, *refs}:
            self._backed.setdefault(ref, []).extend(claim.citations)
        return True

    def _aside(self, statement: Statement, is_refusal: bool) -> None:
        """It is shown unchecked, so it may bring no figure of its own, nor under a refusal any event."""
        shown = shorten(defang(statement.text), MAX_ASIDE_LENGTH)
        # Small models put the answer itself under a marker.
        may_be_the_answer = statement.role != "next" and not self.answer.claims and not is_refusal
        if may_be_the_answer and self._from_another_passage(statement, []):
            self._add(self._check(statement), "\n\n")
        elif statement.role == "inference":
            self._infer(statement)
        elif figure := rules.absent_figure(
            figures(statement.text), figure_keys(self._known if statement.role == "next" else self._question.text)
        ):
            self._reject(statement, Fault("unchecked_figure", figure.what))
        elif statement.role == "next":
            self.answer.next_step = shown
        elif not self.answer.claims and (
            self._question.whole.expects not in (Expects.DEFINITION, Expects.EXPLANATION)
            or _TELLS_OF_AN_EVENT.search(shown)
        ):
            self._reject(statement, Fault("unchecked_event"))
        else:
            self.answer.background.append(shown)

    def _stop_short(self, role: str, text: str, is_refusal: bool) -> None:
        answer, missing = self.answer, say(self._language, "missing", what=text)
        if not is_refusal:
            answer.status = Status.PARTIAL
            answer.unfinished += [text if role == "ask" else missing] if text else []
            return
        if role == "partly" and self.faults:  # It gave part of an answer, which failed the check.
            answer.unfinished.append(missing)
            return
        articles = {passage.article.id: passage.article for passage in self._ledger.passages.values()}
        answer.related = [describe(articles[c.article_id], c.quote) for c in answer.citations[:MAX_LEADS]]
        if role == "ask":
            answer.status, answer.answer, answer.related = Status.CLARIFY, text or say(self._language, "help"), []
        else:
            answer.status = Status.UNSURE if answer.related else Status.NO_ANSWER
            answer.answer, answer.next_step = say(self._language, answer.status), missing if text else answer.next_step
        answer.unverified += [Unverified(each.text, say(self._language, "ungrounded")) for each in answer.inferences]
        answer.claims, answer.citations, answer.inferences, self.readable = [], [], [], {}

    def _infer(self, statement: Statement) -> None:
        answer = self.answer
        citations = sorted({n for ref in statement.refs or self._backed for n in self._backed.get(ref, [])})
        if not citations or not self._backed.keys() >= set(statement.refs):
            # Its ground may only be waiting for the second reading.
            self._reject(statement, Fault("ungrounded"), is_told=not self.readable)
            return
        sources = (f"{each.source} {each.published_at or ''}" for each in answer.citations)
        known = " ".join([self._question.text, *(claim.text for claim in answer.claims), *sources])
        figure = rules.absent_figure(figures(statement.text), figure_keys(known) | set(map(str, self._ledger.totals)))
        new = [*map(defang, LINK.findall(statement.text)), *([figure.what] if figure else [])]
        if new := new or rules.absent_names(statement.text, set(terms(known)), known):
            self._reject(statement, Fault("new_fact", new[0]))
        else:
            answer.inferences.append(Inference(statement.text, citations))

    def _reject(self, statement: Statement, fault: Fault, is_told: bool = True) -> None:
        self.answer.unverified.append(
            Unverified(defang(statement.text), say(self._language, fault.kind, what=fault.what))
        )
        if is_told:
            self.faults.append(Unverified(statement.text, say("en", fault.kind, what=fault.what)))


def _code_verdict(block: str, cited: list[Cited]) -> Verdict:
    """Code is never paraphrased: it must stand in the passage, but for its spacing."""
    pattern = r"\s+".join(map(re.escape, block.partition("\n")[2].removesuffix("```").split()))
    found = ((n, re.search(pattern, each.text)) for n, each in enumerate(cited) if pattern)
    quotes = {n: match[0] for n, match in found if match}
    return (
        Verdict(None, Check.VERBATIM, quotes=quotes)
        if quotes
        else Verdict(Fault("quotation", shorten(one_line(block), 60)))
    )


def as_cited(passage: Passage, zone: tzinfo | None) -> Cited:
    article = passage.article
    dates = {day("en", article.published_at, each) for each in (zone, UTC)} if article.published_at else set()
    about = "\n".join([*article.source_names, *article.authors, passage.heading])
    return Cited(passage.text, article.title, about, " ".join(sorted(dates)))
