"""Turn a model's draft into an Answer in which only what passed the verifier is a claim."""

import re
from typing import TYPE_CHECKING

from feedask.assistant.agent.framing import checked_header
from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.second_reading import Readings
from feedask.assistant.agent.sentence_check import Checked, SentenceCheck
from feedask.assistant.agent.statements import Role, Statement, parse_draft
from feedask.assistant.answer import Answer, Claim, Inference, Status, Unverified, is_table_row
from feedask.assistant.answering.choosing import MAX_LEADS
from feedask.assistant.checking import rules
from feedask.assistant.checking.live_links import LINK, defang
from feedask.assistant.checking.rules import Fault
from feedask.assistant.question.parsed import Expects, Question
from feedask.assistant.search.tools import describe
from feedask.messages import say
from feedask.text.figures import figure_keys, figures
from feedask.text.plain import shorten
from feedask.text.terms import terms

if TYPE_CHECKING:
    from feedask.models.local import Models

MAX_ASIDE_LENGTH = 600
_TELLS_OF_AN_EVENT = re.compile(r"\b(?:was|were|had|did|won|will|\w{3,}ed (?:in|on|last|to|that|the))\b|[了曾已]|将于")


class Review:
    def __init__(
        self, draft: str, ledger: Ledger, question: Question, models: "Models | None", readings: Readings
    ) -> None:
        self.draft, self.answer = draft, Answer(Status.ANSWERED)
        self._sentences = SentenceCheck(ledger, question, models, readings)
        self.readable = self._sentences.readable
        self.faults: list[Unverified] = []  # As the model is told them.
        self._ledger, self._question = ledger, question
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
        answer, claims = self.answer, [each for each in statements if each.role is Role.CLAIM]
        checked = self._sentences.check_all(claims)
        block = None
        for each in checked:
            statement = each.statement
            within = "\n" if is_table_row(statement.text) else " "
            if self._add(each, within if statement.block == block else checked_header(statement.opener, self._known)):
                block = statement.block
        stop = next((each for each in statements if each.role in (Role.MISSING, Role.PARTLY, Role.ASK)), None)
        is_refusal = bool(stop and (not answer.claims or (stop is statements[0] and stop.role is not Role.PARTLY)))
        for statement in statements:
            if statement.role in (Role.INFERENCE, Role.BACKGROUND, Role.NEXT) and statement.text:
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
        may_be_the_answer = statement.role is not Role.NEXT and not self.answer.claims and not is_refusal
        may_give = figure_keys(self._known if statement.role is Role.NEXT else self._question.text)
        wants_knowledge = self._question.whole.expects in (Expects.DEFINITION, Expects.EXPLANATION)
        if may_be_the_answer and self._sentences.from_another_passage(statement, []):
            self._add(self._sentences.check(statement), "\n\n")
        elif statement.role is Role.INFERENCE:
            self._infer(statement)
        elif figure := rules.absent_figure(figures(statement.text), may_give):
            self._reject(statement, Fault("unchecked_figure", figure.what))
        elif statement.role is Role.NEXT:
            self.answer.next_step = shown
        elif not self.answer.claims and (not wants_knowledge or _TELLS_OF_AN_EVENT.search(shown)):
            self._reject(statement, Fault("unchecked_event"))
        else:
            self.answer.background.append(shown)

    def _stop_short(self, role: Role, text: str, is_refusal: bool) -> None:
        answer, missing = self.answer, say(self._language, "missing", what=text)
        if not is_refusal:
            answer.status = Status.PARTIAL
            if text:
                answer.unfinished.append(text if role is Role.ASK else missing)
            return
        if role is Role.PARTLY and self.faults:  # It gave part of an answer, which failed the check.
            answer.unfinished.append(missing)
            return
        articles = {passage.article.id: passage.article for passage in self._ledger.passages.values()}
        answer.related = [describe(articles[c.article_id], c.quote) for c in answer.citations[:MAX_LEADS]]
        if role is Role.ASK:
            answer.status, answer.answer, answer.related = Status.CLARIFY, text or say(self._language, "help"), []
        else:
            answer.status = Status.UNSURE if answer.related else Status.NO_ANSWER
            answer.answer = say(self._language, answer.status)
            answer.next_step = missing if text else answer.next_step
        answer.unverified += [Unverified(each.text, say(self._language, "ungrounded")) for each in answer.inferences]
        answer.claims, answer.citations, answer.inferences = [], [], []
        self.readable.clear()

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
