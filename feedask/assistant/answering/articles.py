"""Find one article, or list and count many."""

import re
from dataclasses import replace

from feedask.assistant.answering.candidates import Candidate, headline, rank_articles, telling_sentence
from feedask.assistant.answering.facts import filter_notes
from feedask.assistant.evidence import Evidence, Excerpt
from feedask.assistant.journal import Journal
from feedask.assistant.question.credits import nearest_names
from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.search.retrieval import Retriever
from feedask.assistant.search.tools import Tools, articles_with_words
from feedask.assistant.search.wanted import analyse
from feedask.assistant.weights import chance, threshold
from feedask.messages import say
from feedask.messages.times import day
from feedask.store.library import Library
from feedask.store.records import Article, Filter
from feedask.text.terms import fold, squash
from feedask.text.words import content_terms, subject_of, words_of

LISTED = 20
RUNNER_UP = 1.0  # How close behind the best, in log-odds, a second article must be to be shown.
NOTHING_LIKE_IT, WORTH_A_GUESS = -2.5, 1.0
MANY = 60  # With more matches than this, the words alone decide what is listed.
_BY_TITLE = re.compile(r"\b(?:titled?|titles|called|series)\b|标题|系列")
_BY_SUBJECT = re.compile(r"\b(?:about|on|regarding|mention\w*)\b|关于|有关|相关|提到|讲")


def meant_articles(question: Question, tools: Tools, journal: Journal) -> tuple[list[Candidate], bool]:
    """The likeliest, and whether the first is likely enough to be given as the one."""
    candidates = rank_articles(question, tools.retriever, tools.scope)
    model = f"{tools.retriever.mode}.meant"
    for each in candidates[:5]:
        journal.record(
            "candidate", article_id=each.article.id, score=round(each.hits[0].score, 2), sentence=each.article.title
        )
    odds = candidates[0].odds(model) if candidates else NOTHING_LIKE_IT
    journal.record(
        "decision",
        by=model,
        chance=round(chance(odds + threshold(model)), 2),
        needed=round(chance(threshold(model)), 2),
    )
    if odds <= NOTHING_LIKE_IT:
        return [], False
    if question.kind is Kind.SUMMARY:  # It opens with the article's title, so a wrong guess is plain to see.
        odds += WORTH_A_GUESS
    distinct = list({each.article.story_id: each for each in reversed(candidates)}.values())
    distinct.sort(key=candidates.index)
    margin = RUNNER_UP if odds > 0 else 3 * RUNNER_UP
    return [
        each for each in distinct[: 2 if odds > 0 else 3] if each.hits[0].score > candidates[0].hits[0].score - margin
    ], odds > 0


def gather_find(question: Question, tools: Tools, journal: Journal) -> Evidence:
    journal.tell("searching", what=question.whole.text)
    candidates, is_sure = meant_articles(question, tools, journal)
    excerpts = []
    for n, candidate in enumerate(candidates):
        passage, sentence = telling_sentence(candidate, question, tools.retriever, with_models=n == 0)
        if is_sure and passage.article.title not in ("", sentence):
            excerpts.append(Excerpt(passage, passage.article.title, dated(question, passage.article), "\n\n"))
        excerpts.append(Excerpt(passage, sentence, lead="\n\n"))
    return Evidence(
        question, [hit.passage for each in candidates for hit in each.hits[:2]], excerpts=excerpts, is_sure=is_sure
    )


def gather_list(question: Question, tools: Tools, journal: Journal) -> Evidence:
    journal.tell("listing")
    library, language = tools.library, question.language
    if tagged := _tagged(question, library):
        question = replace(question, subject="", named_sources=(tagged,), unknown_name="")
    limits = within = question.limits.inside(tools.scope)
    if question.unknown_name and not library.ids_with_all(
        content_terms(question.unknown_name), Filter(), in_labels=True
    ):
        names = ", ".join(nearest_names(question.unknown_name, library))
        return Evidence(
            replace(question, ask_back=say(language, "unknown_name", name=question.unknown_name, names=names))
        )
    if question.subject:
        ids = _on_subject(question, tools.retriever, within)
        if not ids and question.credits and not question.repeats_the_last:
            question = _loosened(question, library, tools.scope)
            limits = within = question.limits.inside(tools.scope)
            ids = _on_subject(question, tools.retriever, within) if question.subject else ids
        if question.subject:
            within = within._replace(article_ids=tuple(ids))
    shown = question.already_shown
    total, articles = library.count(within), library.recent(within, LISTED, shown)
    openings = library.openings(articles)
    excerpts = [
        Excerpt(passage, text, dated(question, passage.article)) for passage in openings if (text := headline(passage))
    ]
    notes = filter_notes(question, tools, limits)
    if (left := total - shown - len(articles)) > 0:
        notes.append(say(language, "more_articles", count=left))
    journal.tell("found", count=total)
    return Evidence(
        question,
        openings,
        excerpts=excerpts,
        total=total,
        notes=notes,
        when_empty="no_more" if total else "no_articles_fit",
    )


def _loosened(question: Question, library: Library, scope: Filter) -> Question:
    """For a request that no article of the source that it seems to name fits."""

    def about(subject: str) -> Question:
        return replace(question, subject=subject, whole=replace(question.whole, text=subject, subject=subject))

    def is_in_a_title(words: str, within: Filter) -> bool:
        return bool(content_terms(words) and library.ids_with_all(content_terms(words), within, in_labels=True))

    text = question.searched_text
    for credit in question.credits:  # The name may be part of a title, as "Verge" is of "On the Verge".
        before, after = words_of(text[: credit.start])[-1:], words_of(text[credit.end :])[:1]
        for neighbour in filter(subject_of, before + after):
            if is_in_a_title(name := f"{neighbour} {text[credit.start : credit.end]}", scope):
                return replace(about(name), named_sources=(), bylines=(), credits=())
    # "Slashdot scoops": a word for the source's articles that none of them uses.
    used = " ".join(word for word in words_of(question.subject) if is_in_a_title(word, question.limits.inside(scope)))
    return about(used) if used or not _BY_SUBJECT.search(fold(text)) else question


def dated(question: Question, article: Article) -> str:
    return day(question.language, article.published_at, question.now.tzinfo)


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
