"""Make a home's digest, and keep its place and its watched questions."""

import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from feedask.app.desk import Desk
from feedask.assistant.answer import Answer
from feedask.assistant.answering.digest import answer_watched
from feedask.assistant.pipeline import Asking
from feedask.assistant.question.wording import checked_question
from feedask.assistant.search.tools import Tools, open_tools
from feedask.errors import UsageError
from feedask.messages import Message, say
from feedask.messages.times import day, range_note
from feedask.store.history import DigestMark, History, Watch
from feedask.store.library import Library
from feedask.store.records import Article
from feedask.text.terms import squash

DIGEST_SECONDS = 7 * 86_400
MOST_IN_A_DIGEST = 5000
MOST_WATCHES = 200


def watch(history: History, question: str) -> Watch:
    question = checked_question(question)
    watches = history.watches()
    if same := next((each for each in watches if squash(each.question) == squash(question)), None):
        return same
    if len(watches) >= MOST_WATCHES:
        raise UsageError(Message("too_many_watches", limit=MOST_WATCHES))
    history.add_watch(int(time.time()), question)
    return history.watches()[-1]


@contextmanager
def digest(desk: Desk, asking: Asking, language: str, *, mark: bool) -> Iterator[Answer]:
    """What was published since `asking.since`, or else what has arrived since the last digest of this tag.

    The place is marked only when the block ends well, so a digest that could not be delivered is not skipped.
    """
    tag, now, history = (asking.source or "").casefold(), int(asking.now.timestamp()), desk.history
    with open_tools(desk.home.database, desk.settings, asking.now) as tools:
        library, within = tools.library, tools.filter(asking.since, None, asking.source)
        [newest] = library.articles([library.last_article_id()])
        last = None if asking.since else history.last_digest(tag)
        since = within.since or (min(last.made_at, now) if last else now - DIGEST_SECONDS)
        notes = [range_note(language, since, None, asking.now.tzinfo)]
        if asking.since:
            articles, total = library.recent(within, MOST_IN_A_DIGEST), library.count(within)
            notes += [say(language, "undated_left_out", count=count)] if (count := tools.undated(within)) else []
        else:
            # The floor keeps out the back catalogue of a feed that has just been added.
            floor = since - DIGEST_SECONDS if last else since
            arrived = library.arrivals(_last_covered(last, library), within._replace(since=floor))
            articles, total = library.articles(arrived[:MOST_IN_A_DIGEST]), len(arrived)
        outcome = desk.assistant.digest(articles, total, tools.narrowed(within._replace(since=None)), language, asking)
        if outcome.answer.left_out:
            outcome.answer.next_step = say(language, "see_the_rest", command=_listing(articles, asking))
        outcome.answer.watched = _watched(history, articles, tools) if articles else []
    outcome.answer.notes[:0] = notes
    yield desk.remember(outcome, asking.now, None) if outcome.answer.usage.rounds else outcome.answer
    # A clock that is ahead would pass over articles that it takes for old.
    if mark and not asking.since and articles and now <= time.time() + 86_400:
        history.mark_digest(tag, DigestMark(newest.id, now, newest.fetched_at))
        for watched in outcome.answer.watched:
            history.mark_told(watched["id"], [citation["quote"] for citation in watched["citations"]])


def _last_covered(last: DigestMark | None, library: Library) -> int:
    """The id up to which the last digest went, or 0 if that was in a store that has since been rebuilt."""
    if not last or last.last_article_id > library.highest_id_ever():
        return 0
    for article in library.articles([last.last_article_id]):
        if last.last_fetched_at and article.fetched_at != last.last_fetched_at:
            return 0
        if not last.last_fetched_at and article.fetched_at > last.made_at:  # Format 1 kept only when it was made.
            return 0
    return last.last_article_id


def _listing(articles: list[Article], asking: Asking) -> str:
    oldest = min(article.published_at or article.fetched_at for article in articles)
    source = ["--source", asking.source] if asking.source else []
    since = day("en", oldest, asking.now.tzinfo)
    return shlex.join(["feedask", "recent", "--titles-only", "--limit", "1000", "--since", since, *source])


def _watched(history: History, articles: list[Article], tools: Tools) -> list[dict[str, Any]]:
    found = []
    for each in history.watches():
        answer = answer_watched(each.question, articles, tools, history.told(each.id))
        if answer.claims:
            whole = answer.as_json()
            shown = {name: whole[name] for name in ("answer", "claims", "citations")}
            found.append({"id": each.id, "question": each.question, **shown})
    return found
