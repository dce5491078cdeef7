"""Say how a question was understood, and what the next one may lean on."""

from dataclasses import replace

from feedask.assistant.answer import Answer
from feedask.assistant.question.parsed import Context, Kind, Question
from feedask.messages import say
from feedask.store.library import Library
from feedask.text.plain import one_line, shorten
from feedask.text.terms import terms
from feedask.text.words import names, subject_of


def reading_of(question: Question, library: Library) -> list[str]:
    """Empty for a plain question about a fact."""
    language, context = question.language, question.context
    parts = [say(language, "respelled", wrong=wrong, right=right) for wrong, right in question.respelled.items()]
    if question.kind not in (Kind.FACT, Kind.GREETING, Kind.DIGEST):
        parts.append(say(language, f"kind_{question.kind}"))
        sources = dict.fromkeys(
            library.sources[n].name for ids in question.named_sources for n in ids if n in library.sources
        )
        authors = [question.searched_text[each.start : each.end] for each in question.credits if each.bylines]
        if len(question.bylines) == 1:
            authors = list(question.bylines)
        details = {"about": question.subject, "from_sources": ", ".join(sources), "by_authors": ", ".join(authors)}
        parts += [say(language, f"reading_{key}", what=one_line(value)) for key, value in details.items() if value]
    if context and context.question:
        parts.append(say(language, "reading_after", what=shorten(context.question, 80)))
    return parts


def context_after(question: Question, answer: Answer, shown: int) -> Context:
    """`shown` is how many articles or stories the answer has gone through."""
    before = question.context
    cited = [answer.citations[claim.citations[0] - 1].article_id for claim in answer.claims if claim.citations]
    article_ids = list(dict.fromkeys(cited or [lead["article_id"] for lead in answer.related]))
    if before and question.kind is Kind.CORRECTION:
        return replace(before, awaits_correction=not question.correction)
    if before and not question.repeats_the_last:
        kind = Kind.FACT if question.kind is Kind.FACT else before.kind
        article_ids = article_ids or before.article_ids
        return replace(before, article_ids=article_ids, shown=0, awaits_correction=False, kind=kind)
    limits = question.limits
    return Context(
        question=before.question if before else question.searched_text,
        subject=question.subject or (_subject_of_a_fact(question, answer) if question.kind is Kind.FACT else ""),
        article_ids=article_ids,
        listed_ids=article_ids,
        since=limits.since,
        until=limits.until,
        source_ids=list(limits.source_ids or ()),
        bylines=list(question.bylines),
        shown=(before.shown if before else 0) + shown,
        kind=question.kind,
    )


def _subject_of_a_fact(question: Question, answer: Answer) -> str:
    """The question's words that the article's title has too, which leaves out what was asked about the subject."""
    titles = [citation.title for citation in answer.citations] or [lead["title"] for lead in answer.related]
    words, title = subject_of(question.whole.text).split(), set(terms("".join(titles[:1])))
    named = {term for name in names(question.whole.text) for term in terms(name)}
    return " ".join([word for word in words if (title | named) & set(terms(word))] or words)
