"""What has happened on a subject, what is new, and what each of several sources says."""

import math
from dataclasses import replace

from feedask.assistant.answering.candidates import Candidate, as_leads, dated, headline, rank_articles, telling_sentence
from feedask.assistant.answering.facts import filter_notes
from feedask.assistant.answering.stories import REPORTS_CITED, bearing_out, group_stories, in_fair_order, story_lines
from feedask.assistant.evidence import Evidence, Excerpt
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import Question
from feedask.assistant.search.retrieval import Retriever
from feedask.assistant.search.tools import Tools
from feedask.messages import say
from feedask.store.records import Filter, Passage

DEVELOPMENTS, PER_SOURCE_COMPARED, NEWS_STORIES = 10, 2, 8
NEWEST, MOST_IN_A_PERIOD = 24, 1000
WORTH_A_LEAD = -1.2


def _about(
    question: Question, tools: Tools, within: Filter, journal: Journal
) -> tuple[list[Candidate], list[Candidate]]:
    """The articles that are about the subject, and those that may be."""
    model = f"{tools.retriever.mode}.about"
    candidates = sorted(rank_articles(question, tools.retriever, within), key=lambda each: -each.odds(model))
    for each in candidates[: DEVELOPMENTS + 2]:
        journal.record(
            "candidate", article_id=each.article.id, score=round(each.odds(model), 2), sentence=each.article.title
        )
    sure = [each for each in candidates if each.odds(model) > 0]
    # A subject that is only mentioned is still covered.
    mentioned = [each for each in candidates if each.signals["complete"]]
    return sure or mentioned[:3], [each for each in candidates[:3] if each.odds(model) > WORTH_A_LEAD]


def gather_topic(question: Question, tools: Tools, journal: Journal) -> Evidence:
    journal.tell("searching", what=question.subject)
    within, retriever = question.limits.inside(tools.scope), tools.retriever
    notes = filter_notes(question, tools, within)
    about, possible = _about(question, tools, within, journal)
    if not about and within != tools.scope:  # What is outside the limits that were asked for is at best a lead.
        possible = possible or _about(question, tools, tools.scope, journal)[0][:3]
    if not about:
        return replace(as_leads(possible, question, retriever), notes=notes)
    by_id = {each.article.id: each for each in about}
    shown = question.already_shown
    everything = group_stories([each.article for each in about], retriever)
    stories = sorted(
        everything[shown : shown + DEVELOPMENTS], key=lambda story: story.reports[0].published_at or math.inf
    )
    excerpts = []
    for story in stories:
        reports = [_development(by_id[article.id], question, retriever) for article in story.reports[:REPORTS_CITED]]
        excerpts += _lines_for(reports, question)
    if (left := len(everything) - shown - len(stories)) > 0:
        notes.append(say(question.language, "more_articles", count=left))
    journal.tell("found", count=len(about))
    passages = [excerpt.passage for excerpt in excerpts]
    return Evidence(
        question, passages, excerpts=excerpts, stories_shown=len(stories), notes=notes, when_empty="no_more"
    )


def _lines_for(reports: list[tuple[Passage, str]], question: Question) -> list[Excerpt]:
    """One for a story, and one more for each report that does not bear it out."""
    (passage, text), *others = reports
    agreeing = bearing_out(text, others)
    line = Excerpt(passage, text, dated(question, passage.article), also=agreeing)
    differing = [other for other in others if other not in agreeing]
    return [line, *_lines_for(differing, question)] if differing else [line]


def _development(candidate: Candidate, question: Question, retriever: Retriever) -> tuple[Passage, str]:
    """A headline that names the subject and says something of it, or else the sentence that does."""
    title = candidate.article.title
    if candidate.signals["title"] > 0.5 and len(title.encode()) >= 35:
        return candidate.hits[0].passage, title
    return telling_sentence(candidate, question, retriever)


def gather_comparison(question: Question, tools: Tools, journal: Journal) -> Evidence:
    journal.tell("searching", what=question.subject)
    excerpts, notes = [], filter_notes(question, tools, question.limits)
    for credit in question.credits:
        own = question.limits._replace(source_ids=tuple(credit.source_ids) or None, bylines=credit.bylines or None)
        within = own.inside(tools.scope)
        as_typed = question.searched_text[credit.start : credit.end]
        name = tools.library.sources[min(credit.source_ids)].name if credit.source_ids else as_typed
        if question.subject:
            about = _about(question, tools, within, journal)[0][:PER_SOURCE_COMPARED]
            said = [telling_sentence(each, question, tools.retriever) for each in about]
        else:
            said = [(p, headline(p)) for p in tools.library.openings(tools.library.recent(within, PER_SOURCE_COMPARED))]
        excerpts += [Excerpt(passage, text, f"{name}, {dated(question, passage.article)}") for passage, text in said]
        if not said:
            notes.append(say(question.language, "source_silent", name=name))
    return Evidence(question, [excerpt.passage for excerpt in excerpts], excerpts=excerpts, notes=notes)


def gather_news(question: Question, tools: Tools, journal: Journal) -> Evidence:
    """With no subject to search for, the time and sources that the question names are all there is to go by."""
    journal.tell("listing")
    within = question.limits.inside(tools.scope)
    shown = question.already_shown
    articles = tools.library.recent(within, MOST_IN_A_PERIOD if within.is_dated else NEWEST + shown)
    stories = in_fair_order(group_stories(articles, tools.retriever))[shown:]
    excerpts = [
        line._replace(label=dated(question, line.passage.article), also=bearing_out(line.text, line.also))
        for line in story_lines(stories[:NEWS_STORIES], tools.library)
    ]
    notes, total = filter_notes(question, tools, within), tools.library.count(within)
    if len(stories) > NEWS_STORIES and within.is_dated:
        notes.append(say(question.language, "more_articles", count=len(stories) - NEWS_STORIES + total - len(articles)))
    journal.tell("found", count=len(articles))
    passages = [excerpt.passage for excerpt in excerpts]
    return Evidence(
        replace(question, subject=""),
        passages,
        excerpts=excerpts,
        total=total,
        notes=notes,
        when_empty="no_more" if total else "no_news",
    )
