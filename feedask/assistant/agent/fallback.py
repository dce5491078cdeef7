"""Let stored text stand in where a chat model's draft has no claim."""

from dataclasses import replace

from feedask.assistant.answer import Status
from feedask.assistant.answering.choosing import MAX_LEADS
from feedask.assistant.answering.writing import write_from_store
from feedask.assistant.evidence import Draft, Evidence
from feedask.assistant.journal import Journal
from feedask.assistant.search.retrieval import Retriever
from feedask.assistant.search.tools import describe
from feedask.messages import say


def or_from_store(draft: Draft, evidence: Evidence, retriever: Retriever, journal: Journal) -> Draft:
    written, language = draft.answer, evidence.question.language
    if written.claims or written.status in (Status.CLARIFY, Status.UNSURE):
        return draft
    quoted = write_from_store(evidence, retriever, journal)
    if written.status is Status.NO_ANSWER:
        return _with_leads(draft, quoted, language)
    if evidence.rankings and not quoted.answer.claims:  # The model's own searches may have found more.
        others = (write_from_store(replace(evidence, rankings=each), retriever, journal) for each in draft.searches)
        quoted = next((other for other in others if other.answer.claims), quoted)
    answer = quoted.answer
    answer.unverified, answer.stop_reason = written.unverified, written.stop_reason
    answer.background = written.background
    answer.notes += written.notes
    if answer.claims:
        answer.status = Status.PARTIAL
        answer.unfinished += written.unfinished or [say(language, "unchecked")]
        answer.notes.append(say(language, "quoted_instead"))
    elif written.status is Status.PARTIAL:  # The work was cut short, so "your feeds do not say" would claim too much.
        answer.unfinished += written.unfinished
        if not answer.related:
            answer.status, answer.answer = Status.PARTIAL, say(language, "no_evidence")
    return quoted


def _with_leads(refusal: Draft, quoted: Draft, language: str) -> Draft:
    """The model's refusal stands. But where the store has a likely answer, it is not said that the feeds have none."""
    articles = {passage.article.id: passage.article for passage in quoted.seen}
    leads = [
        describe(articles[citation.article_id], citation.quote) for citation in quoted.answer.citations[:MAX_LEADS]
    ]
    if leads:
        answer = refusal.answer
        answer.status, answer.answer, answer.related = Status.UNSURE, say(language, "unsure"), leads
    return refusal
