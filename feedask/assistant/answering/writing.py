"""The writer that needs no chat model: an answer made of stored text alone."""

from feedask.assistant.answer import Answer, Claim, Status
from feedask.assistant.answering.facts import as_shown, quote_facts, without_claims
from feedask.assistant.evidence import Draft, Evidence, Excerpt
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import Kind
from feedask.assistant.search.retrieval import Retriever


def write_from_store(evidence: Evidence, retriever: Retriever, journal: Journal) -> Draft:
    if evidence.rankings:
        return quote_facts(evidence, retriever, journal)
    question, excerpts = evidence.question, evidence.excerpts
    seen = [passage for each in excerpts for passage in (each.passage, *(other for other, _ in each.also))]
    if not excerpts or not evidence.is_sure:
        answer = without_claims(
            question, [(each.passage, each.text) for each in excerpts], retriever, evidence.when_empty
        )
        if question.kind is Kind.COUNT:  # None is an answer to "how many".
            answer.status = Status.ANSWERED
        return Draft(answer, seen)
    answer = Answer(Status.ANSWERED)
    add_excerpts(answer, excerpts)
    return Draft(answer, seen)


def add_excerpts(answer: Answer, excerpts: list[Excerpt]) -> None:
    for each in excerpts:
        claim = Claim(" ".join(as_shown(each.text).split()), lead=each.lead, label=each.label)
        answer.add_claim(claim, [(each.passage, each.text), *each.also])
