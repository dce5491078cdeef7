"""Turn a model's draft into an Answer in which only what passed the verifier is a claim."""

import re
from datetime import UTC, tzinfo
from typing import TYPE_CHECKING

from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.statements import Statement, parse_draft
from feedask.assistant.answer import Answer, Inference, Unverified, is_table_row
from feedask.assistant.checking import rules
from feedask.assistant.checking.comparison import Cited
from feedask.assistant.checking.live_links import LINK, defang
from feedask.assistant.checking.rules import Fault
from feedask.assistant.checking.verifier import Verdict, verify
from feedask.assistant.question.understanding import Question
from feedask.messages import say
from feedask.messages.times import day
from feedask.store.records import Passage
from feedask.text.figures import figure_keys, figures
from feedask.text.plain import shorten
from feedask.text.terms import terms
from feedask.text.words import content_terms

if TYPE_CHECKING:
    from feedask.models.local import Models

MAX_STATEMENTS = 60
REPAIR_CANDIDATES = 6
MAX_ASIDE_LENGTH = 600
_LABELS = """item name value source date published price cost figure amount basis note detail feature product model type
    result size 项目 名称 数值 来源 日期 时间 价格 金额 依据 说明 备注 产品 型号 类型 结果"""
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|will|not)\b|[已了不]", re.IGNORECASE)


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
            elif self._claim(statement, within if statement.block == block else self._checked_header(statement.opener)):
                block = statement.block
        for statement in statements:
            if statement.role in ("inference", "background", "next") and statement.text:
                self._aside(statement)
        if stop := next((each for each in statements if each.role in ("missing", "ask")), None):
            aside = shorten(defang(stop.text), MAX_ASIDE_LENGTH)
            self._stop_short(stop.role, aside, is_conclusion=stop is statements[0] or not answer.claims)
        return answer

    def _aside(self, statement: Statement) -> None:
        shown = shorten(defang(statement.text), MAX_ASIDE_LENGTH)
        # Small models put the answer itself under a marker.
        if statement.role != "next" and not self.answer.claims and self._repair(statement, []):
            self._claim(statement, "\n\n")
        elif statement.role == "inference":
            self._infer(statement)
        elif statement.role == "background":
            self.answer.background.append(shown)
        else:
            self._advise(statement, shown)

    def _checked_header(self, opener: str) -> str:
        """A table's header has no citation, so a cell stays only if it is a usual label or has the evidence's words."""
        if "|" not in opener:
            return opener
        passages = (f"{p.article.source} {p.article.title} {p.text}" for p in self._ledger.passages.values())
        known = set(terms(" ".join([_LABELS, self._question.text, *passages])))
        return re.sub(
            r"[^|\n]+",
            lambda cell: cell[0] if known.issuperset(content_terms(cell[0])) and not _VERB.search(cell[0]) else " ",
            opener,
        )

    def _advise(self, statement: Statement, aside: str) -> None:
        """Advice is shown unchecked, so it may bring no figure of its own."""
        known = " ".join([self._question.text, *(passage.text for passage in self._ledger.passages.values())])
        if fault := rules.absent_figure(figures(statement.text), figure_keys(known)):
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
            LINK.search(statement.text),
            rules.absent_figure(figures(statement.text), figure_keys(known)),
        )
        new = (
            [defang(link[0])]
            if link
            else [figure.what]
            if figure
            else rules.absent_names(statement.text, set(terms(known)), known)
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
    about = " ".join([passage.heading, *article.sources.values(), *article.authors])
    return Cited(passage.text, article.title, about, " ".join(sorted(dates)))
