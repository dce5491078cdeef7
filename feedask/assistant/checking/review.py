"""Turn a model's draft into an Answer in which only what passed the verifier is a claim."""

from datetime import UTC, tzinfo
from typing import TYPE_CHECKING

from feedask.assistant.answer import Answer, Inference, Unverified, is_table_row
from feedask.assistant.checking import rules
from feedask.assistant.checking.draft import Statement, parse_draft
from feedask.assistant.checking.ledger import Ledger
from feedask.assistant.checking.rules import Fault, defang
from feedask.assistant.checking.verifier import Cited, Verdict, verify
from feedask.assistant.phrases import day, say
from feedask.assistant.question import Question
from feedask.store.records import Passage
from feedask.text.figures import figures
from feedask.text.plain import shorten
from feedask.text.terms import terms

if TYPE_CHECKING:
    from feedask.semantic.models import Models

MAX_STATEMENTS = 60
REPAIR_CANDIDATES = 6
MAX_ASIDE_LENGTH = 600


class Review:
    def __init__(self, ledger: Ledger, question: Question, models: "Models | None") -> None:
        self._ledger, self._question, self._models = ledger, question, models
        self._language = question.language
        self._backed: dict[str, list[int]] = {}  # The citations that each ref has earned.
        self.answer = Answer("answered")

    def of(self, draft: str) -> Answer:
        statements, answer = parse_draft(draft), self.answer
        block = None
        for n, statement in enumerate(each for each in statements if each.role == "claim"):
            within = "\n" if is_table_row(statement.text) else " "
            if n >= MAX_STATEMENTS:
                self._reject(statement, Fault("too_long"))
            elif self._claim(statement, within if statement.block == block else statement.opener):
                block = statement.block
        for statement in statements:
            aside = shorten(defang(statement.text), MAX_ASIDE_LENGTH)
            if statement.role == "inference":
                self._infer(statement)
            elif statement.role == "background" and aside:
                self._explain(statement, aside)
            elif statement.role == "next" and aside:
                self._advise(statement, aside)
            elif statement.role in ("missing", "ask"):
                self._stop_short(statement.role, aside, is_conclusion=statement is statements[0] or not answer.claims)
        return answer

    def _explain(self, statement: Statement, aside: str) -> None:
        """Small models put what the feeds do say under this marker too."""
        if self._repair(statement, []) and self.answer.status in ("answered", "partial"):
            self._claim(statement, "\n\n")
        else:
            self.answer.background.append(aside)

    def _advise(self, statement: Statement, aside: str) -> None:
        """Advice is shown unchecked, so it may bring no figure of its own."""
        known = " ".join([self._question.text, *(passage.text for passage in self._ledger.passages.values())])
        if fault := rules.missing_figure(figures(statement.text), rules.figure_keys(figures(known))):
            self._reject(statement, fault)
        else:
            self.answer.next_step = aside

    def _stop_short(self, role: str, text: str, is_conclusion: bool) -> None:
        answer, missing = self.answer, say(self._language, "missing", what=text)
        if is_conclusion:
            answer.status = "clarify" if role == "ask" else "no_answer"
            answer.answer = (
                text if role == "ask" and text else say(self._language, "help" if role == "ask" else "no_answer")
            )
            answer.notes += [
                f"{claim.text} ({answer.citations[claim.citations[0] - 1].source})" for claim in answer.claims
            ]
            answer.unverified += [
                Unverified(each.text, say(self._language, "ungrounded")) for each in answer.inferences
            ]
            answer.claims, answer.citations, answer.inferences, self._backed = [], [], [], {}
            if role == "missing" and text:
                answer.next_step = missing
        elif text:
            answer.status = "partial"
            answer.unfinished.append(missing if role == "missing" else text)

    def _claim(self, statement: Statement, lead: str) -> bool:
        refs = [ref for ref in statement.refs if ref in self._ledger.passages]
        unknown = Fault("unknown_ref", statement.refs[0]) if statement.refs else Fault("no_ref")
        verdict = self._verify(statement, refs) if refs else Verdict(unknown)
        if verdict.fault and (repair := self._repair(statement, refs)):
            refs, verdict = repair
        if verdict.fault:
            self._reject(statement, verdict.fault)
            return False
        quotes = [(self._ledger.passages[refs[n]], quote) for n, quote in verdict.quotes.items()]
        claim = self.answer.add_claim(statement.text, quotes, verdict.checked, lead)
        for ref in {*statement.refs, *refs}:
            self._backed.setdefault(ref, []).extend(claim.citations)
        return True

    def _repair(self, statement: Statement, tried: list[str]) -> tuple[list[str], Verdict] | None:
        """Another passage that supports it. For a translation, a shared number is too little to go on here."""
        own, passages = set(terms(f"{statement.text} {statement.anchor}")), self._ledger.passages
        others = [ref for ref in passages if [ref] != tried]
        others.sort(
            key=lambda ref: -len(own.intersection(terms(f"{passages[ref].article.title} {passages[ref].text}")))
        )
        verdicts = (([ref], self._verify(statement, [ref])) for ref in others[:REPAIR_CANDIDATES])
        sound = [
            (refs, v)
            for refs, v in verdicts
            if not v.fault and (v.checked != "translated" or statement.anchor or self._models)
        ]
        return max(sound, key=lambda each: each[1].strength, default=None)

    def _verify(self, statement: Statement, refs: list[str]) -> Verdict:
        cited = [as_cited(self._ledger.passages[ref], self._question.now.tzinfo) for ref in refs]
        return verify(statement.text, cited, self._question.text, statement.anchor, self._models)

    def _infer(self, statement: Statement) -> None:
        answer = self.answer
        citations = sorted({n for ref in statement.refs or self._backed for n in self._backed.get(ref, [])})
        if not citations or not self._backed.keys() >= set(statement.refs):
            self._reject(statement, Fault("ungrounded"))
            return
        sources = (f"{each.source} {each.published_at or ''}" for each in answer.citations)
        known = " ".join([self._question.text, *(claim.text for claim in answer.claims), *sources])
        link, figure = (
            rules.LINK.search(statement.text),
            rules.missing_figure(figures(statement.text), rules.figure_keys(figures(known))),
        )
        new = (
            [defang(link[0])]
            if link
            else [figure.what]
            if figure
            else rules.missing_names(statement.text, set(terms(known)), known)
        )
        if new:
            self._reject(statement, Fault("new_fact", new[0]))
        else:
            answer.inferences.append(Inference(statement.text, citations))

    def _reject(self, statement: Statement, fault: Fault) -> None:
        self.answer.unverified.append(
            Unverified(defang(statement.text), say(self._language, fault.kind, what=fault.what))
        )


def as_cited(passage: Passage, zone: tzinfo | None) -> Cited:
    article = passage.article
    dates = {day("en", article.published_at, each) for each in (zone, UTC)} if article.published_at else set()
    return Cited(
        passage.text,
        article.title,
        " ".join([passage.heading, *article.sources.values(), article.author, *sorted(dates)]),
    )
