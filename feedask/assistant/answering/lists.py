"""List and count articles."""

import re
from dataclasses import replace

from feedask.assistant.answering.candidates import dated, headline, rank_articles
from feedask.assistant.answering.facts import filter_notes, gather_facts
from feedask.assistant.evidence import Evidence, Excerpt
from feedask.assistant.journal import Journal
from feedask.assistant.question.credits import nearest_names
from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.question.wording import expected_by, reread_as_a_fact
from feedask.assistant.search.retrieval import Retriever
from feedask.assistant.search.tools import Tools, articles_with_words
from feedask.assistant.search.wanted import analyse
from feedask.messages import say
from feedask.store.library import Library
from feedask.store.records import Filter
from feedask.text.terms import fold, squash
from feedask.text.words import content_terms, request_sort, subject_of, words_of

LISTED = 20
MANY = 60  # With more matches than this, the words alone decide what is listed.
_BY_TITLE = re.compile(r"\b(?:titled?|titles|called|series)\b|标题|系列")
_BY_SUBJECT = re.compile(r"\b(?:about|on|regarding|mention\w*)\b|关于|有关|相关|提到|讲")


def gather_list(question: Question, tools: Tools, journal: Journal) -> Evidence:
    journal.tell("listing")
    library = tools.library
    if tagged := _tagged(question, library):
        question = replace(question, subject="", named_sources=(tagged,), unknown_name="")
    if question.unknown_name and not _is_in_a_title(question.unknown_name, library, Filter()):
        names = ", ".join(nearest_names(question.unknown_name, library))
        ask_back = say(question.language, "unknown_name", name=question.unknown_name, names=names)
        return Evidence(replace(question, ask_back=ask_back))
    within = _what_fits(question, tools)
    if within.article_ids == () and question.credits and not question.repeats_the_last:
        loosened = _loosened(question, tools)
        if loosened and not loosened.subject and _may_ask_a_fact(question):
            return gather_facts(reread_as_a_fact(question, library), tools, journal)
        if loosened:
            question, within = loosened, _what_fits(loosened, tools)
    total, articles = library.count(within), library.recent(within, LISTED, question.already_shown)
    openings = library.openings(articles)
    excerpts = [Excerpt(each, text, dated(question, each.article)) for each in openings if (text := headline(each))]
    notes = filter_notes(question, tools, question.limits.inside(tools.scope))
    if (left := total - question.already_shown - len(articles)) > 0:
        notes.append(say(question.language, "more_articles", count=left))
    journal.tell("found", count=total)
    when_empty = "no_more" if total else "no_articles_fit"
    return Evidence(question, openings, excerpts=excerpts, total=total, notes=notes, when_empty=when_empty)


def _may_ask_a_fact(question: Question) -> bool:
    """As "Which pests does the Gazette warn of?" does: it has a question word, and none for articles."""
    asks_for_articles = any(request_sort(word) in ("article", "publish") for word in words_of(question.text))
    return question.kind is Kind.LIST and bool(expected_by(question.text)) and not asks_for_articles


def _what_fits(question: Question, tools: Tools) -> Filter:
    within = question.limits.inside(tools.scope)
    if not question.subject:
        return within
    return within._replace(article_ids=tuple(_on_subject(question, tools.retriever, within)))


def _loosened(question: Question, tools: Tools) -> Question | None:
    """Another reading of a request that no article fits, where it seems to name a source."""
    text = question.searched_text
    for credit in question.credits:  # The name may be part of a title, as "Verge" is of "On the Verge".
        before, after = words_of(text[: credit.start])[-1:], words_of(text[credit.end :])[:1]
        for neighbour in filter(subject_of, before + after):
            name = f"{neighbour} {text[credit.start : credit.end]}"
            if _is_in_a_title(name, tools.library, tools.scope):
                return replace(_about(name, question), named_sources=(), bylines=(), credits=())
    # "Slashdot scoops": a word for the source's articles that none of them uses.
    within = question.limits.inside(tools.scope)
    used = " ".join(word for word in words_of(question.subject) if _is_in_a_title(word, tools.library, within))
    return _about(used, question) if used or not _BY_SUBJECT.search(fold(text)) else None


def _about(subject: str, question: Question) -> Question:
    return replace(question, subject=subject, whole=replace(question.whole, text=subject, subject=subject))


def _is_in_a_title(words: str, library: Library, within: Filter) -> bool:
    return bool(library.ids_with_all(content_terms(words), within, in_labels=True))


def _tagged(question: Question, library: Library) -> frozenset[int]:
    """The sources that have the subject as a tag, unless it is plainly given as a subject."""
    if question.credits or _BY_SUBJECT.search(fold(question.text)):
        return frozenset()
    wanted = squash(re.sub("tag(?:ged|s)?|标签", "", question.subject))
    return frozenset(source.id for source in library.sources.values() if wanted and wanted in map(squash, source.tags))


def _on_subject(question: Question, retriever: Retriever, within: Filter) -> set[int]:
    library, text, wanted = retriever.library, fold(question.text), question.whole.terms
    if question.phrases:
        return articles_with_words(question, retriever, within)
    labelled = library.ids_with_all(wanted, within, in_labels=True)
    if _BY_TITLE.search(text) and labelled:
        return labelled
    if len(labelled) > 1 and not _BY_SUBJECT.search(text):
        return labelled
    mentioned = library.ids_with_all(wanted, within)
    if len(mentioned) > MANY or "mention" in text or "提到" in text:
        return mentioned
    openings = library.openings(library.articles(list(mentioned)))
    at_the_start = {p.article.id for p in openings if analyse(f"{p.article.labels}\n{p.text}").terms.issuperset(wanted)}
    judged = {
        each.article.id
        for each in rank_articles(question, retriever, within)
        if each.odds(f"{retriever.mode}.about") > 0
    }
    return labelled | at_the_start | judged
