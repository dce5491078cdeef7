"""Summarise one article in its own sentences, or go on reading it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from feedask.assistant.answer import Answer
from feedask.assistant.answering.candidates import as_leads, dated
from feedask.assistant.answering.finding import meant_articles
from feedask.assistant.answering.topics import gather_news
from feedask.assistant.evidence import Evidence, Excerpt
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import OPENING, Kind, Question
from feedask.assistant.search.tools import Tools
from feedask.messages import say
from feedask.store.library import Library
from feedask.store.records import Passage
from feedask.text.quotable import is_complete, is_prose, needs_context, without_marker
from feedask.text.sentences import sentence_spans
from feedask.text.terms import overlap, squash, terms
from feedask.text.words import FUNCTION_TERMS, content_terms

FEWEST, MOST = 3, 7
BYTES_PER_LINE = 1500  # A summary gets a line for each so much of the article, within those limits.
MOST_SENTENCES = 3000
READ_ON_BYTES = 900
REPEAT = 0.5


_LEANS_ON_ANOTHER = re.compile(
    r"^(?:But|And|So|Or|Also|Here|For example|This|That|These|Those)\b|\b(?:above|below)\W*$"
    r"|^(?:但是?|所以|因此|然后|比如|例如|另外|这)|[上下]图|如下"
)


class Prose(NamedTuple):
    passage: Passage
    text: str
    terms: frozenset[str]
    opens_a_paragraph: bool
    opens_a_section: bool


def gather_summary(question: Question, tools: Tools, journal: Journal) -> Evidence:
    library = tools.library
    if question.context:
        articles = library.articles(question.context.article_ids)
    elif not question.subject:
        within = question.limits.inside(tools.scope)
        if question.whole.periods and not question.wants_latest and library.count(within) > 1:
            return gather_news(replace(question, kind=Kind.NEWS), tools, journal)
        articles = library.recent(within, 1)
    else:
        journal.tell("searching", what=question.subject)
        candidates, is_sure = meant_articles(question, tools, journal)
        if not is_sure:
            return as_leads(candidates, question, tools.retriever)
        articles = [each.article for each in candidates]
        if question.wants_latest:
            articles.sort(key=lambda article: -(article.published_at or 0))
    if not articles:
        return Evidence(question, when_empty="no_articles_fit")
    journal.tell("reading", what=articles[0].id)
    passages = library.passages_of(articles[0].id)
    lines = [Excerpt(each.passage, each.text) for each in key_sentences(passages, library)]
    notes = [say(question.language, "only_a_teaser")] if articles[0].teaser else []
    return Evidence(question, passages, excerpts=_under_its_title(question, passages[0], lines), notes=notes)


def gather_reading(question: Question, tools: Tools, earlier: Sequence[Answer]) -> Evidence:
    """The article's start if it is being opened, or else what follows the sentences that have been shown."""
    assert question.context
    passages = [p for article_id in question.context.article_ids for p in tools.library.passages_of(article_id)]
    if not passages:
        return Evidence(question, when_empty="no_more")
    is_opening = question.context.shown == OPENING
    shown = [] if is_opening else [citation.quote for answer in earlier for citation in answer.citations]
    found = _sentences(passages)
    is_shown = [any(each.text in quote for quote in shown) for each in found]
    start = is_shown.index(True) if any(is_shown) and earlier[-1].kind is not Kind.SUMMARY else 0
    unread = [found[n] for n in [*range(start, len(found)), *range(start)] if not is_shown[n]]
    sizes = accumulate(len(each.text.encode()) for each in unread)
    taken = [each for n, (each, size) in enumerate(zip(unread, sizes, strict=True)) if n == 0 or size <= READ_ON_BYTES]
    lines = [
        Excerpt(each.passage, each.text, lead="\n\n" if each.opens_a_paragraph or n == 0 else " ")
        for n, each in enumerate(taken)
    ]
    excerpts = _under_its_title(question, passages[0], lines) if is_opening else lines
    return Evidence(question, passages, excerpts=excerpts, when_empty="no_more")


def _under_its_title(question: Question, first: Passage, lines: list[Excerpt]) -> list[Excerpt]:
    title = first.article.title
    return [Excerpt(first, title, dated(question, first.article), "\n\n"), *lines] if title else lines


def key_sentences(passages: list[Passage], library: Library) -> list[Prose]:
    """The article is cut into stretches of equal length, and each gives its most central sentence."""
    found = _sentences(passages)
    if len(found) <= FEWEST + 1:
        return found
    found = found[:: math.ceil(len(found) / MOST_SENTENCES)]
    size = sum(len(each.text.encode()) for each in found)
    count = min(max(size // BYTES_PER_LINE + FEWEST, FEWEST), MOST, len(found))
    counts = Counter(term for each in found for term in each.terms)
    title = set(content_terms(passages[0].article.title))
    # What the article keeps coming back to, and the store does not.
    themes = {
        term: math.log1p(times) * library.rarity(term) * (2 if term in title else 1)
        for term, times in counts.most_common(80)
    }
    worths = [_worth(each, themes) for each in found]
    worths[0] *= 1.5
    chosen: list[Prose] = []
    for n in range(count):
        stretch = range(n * len(found) // count, (n + 1) * len(found) // count)
        fresh = [place for place in stretch if all(overlap(found[place].terms, each.terms) < REPEAT for each in chosen)]
        if fresh:
            chosen.append(found[max(fresh, key=worths.__getitem__)])
    return chosen


def _worth(sentence: Prose, themes: dict[str, float]) -> float:
    text, size = sentence.text, len(sentence.text.encode())
    worth = (0.1 + sum(themes.get(term, 0) for term in sentence.terms)) / math.sqrt(len(sentence.terms) + 8)
    factors = [
        (1.3, sentence.opens_a_paragraph),
        (1.25, sentence.opens_a_section),
        (0.3, needs_context(text) or bool(_LEANS_ON_ANOTHER.search(text))),
        (0.35, not is_complete(text)),
        (0.5, not 50 <= size <= 400),
        (0.2, "://" in text),
    ]
    return worth * math.prod(factor for factor, applies in factors if applies)


def _sentences(passages: list[Passage]) -> list[Prose]:
    """Its prose: no headings, code or tables, and not its title again."""
    found, in_code, after_a_heading = [], False, False
    title = squash(passages[0].article.title)
    for passage in passages:
        for start, end in sentence_spans(passage.text):
            text = without_marker(passage.text[start:end])
            in_code ^= text.startswith("```")
            if not in_code and is_prose(text) and not text.startswith("| ") and squash(text) != title:
                opens_a_paragraph = start == 0 or passage.text[start - 1] == "\n"
                own = frozenset(terms(text)) - FUNCTION_TERMS
                found.append(Prose(passage, text, own, opens_a_paragraph, after_a_heading))
            after_a_heading = text.startswith("#")
    return found
