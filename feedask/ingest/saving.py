"""Bring the store in line with one parsed feed or folder. The caller holds the transaction."""

from collections import Counter
from typing import Any

from feedask.ingest.dedup import Matcher, without_repeats
from feedask.ingest.entries import Entry
from feedask.store.articles import PAGE_IS_STALE, Body
from feedask.store.records import Sighting
from feedask.store.store_writer import StoreWriter


class Saver:
    def __init__(self, writer: StoreWriter, source_id: int, now: int, is_rezoned: bool) -> None:
        self._writer = writer
        self._articles = writer.articles
        self._library = writer.view()
        self._source_id = source_id
        self._now, self._is_rezoned = now, is_rezoned
        self._counts: Counter[str] = Counter()
        self.found_news = False  # Whether the source brought anything that it had not brought before.

    def save_feed(self, entries: list[Entry]) -> Counter[str]:
        """Counts `new`, `updated` and `duplicates`."""
        distinct = without_repeats(entries)
        self._counts["duplicates"] = len(entries) - len(distinct)
        keys = [entry.keys for entry in distinct]
        stored = self._articles.sightings(self._source_id, keys)
        if self._adopt_predecessor(stored, len(distinct)):
            stored = self._articles.sightings(self._source_id, keys)
        matcher = Matcher(distinct, stored, self._library.text_of)
        paired = matcher.pair(self._source_id)
        taken = {old.article_id for old in paired.values()}
        others = {old.source_id for old in stored} - {self._source_id}
        for n, entry in enumerate(distinct):
            if n in paired:
                self._refresh(entry, paired[n])
            elif copy := matcher.elsewhere(entry, others, taken):
                taken.add(copy.article_id)
                self.found_news = True
                self._counts["duplicates"] += 1
                self._articles.save_sighting(None, self._source_id, copy.article_id, entry.keys)
                self._take_over_if_fuller(entry, copy)
            else:
                article_id = self._add(entry)
                if (namesake := matcher.namesake(entry)) and namesake.source_id in others:
                    self._articles.join_story(article_id, namesake.article_id)
        return self._counts

    def save_folder(self, entries: list[Entry]) -> Counter[str]:
        """A note is its path, and goes when its file does. Its keys match no feed's entry, so none merges into it."""
        for entry in entries:
            entry.keys = (entry.keys[0], None, ~entry.keys[2])
        self._adopt_predecessor(self._articles.sightings(self._source_id, [e.keys for e in entries]), len(entries))
        stored = {old.guid: old for old in self._articles.sightings_of(self._source_id)}
        for entry in entries:
            if not (old := stored.pop(entry.keys[0], None)):
                self._add(entry)
            elif (old.content, old.url, old.published_at) != (entry.keys[2], entry.url, entry.published_at):
                self._counts["updated"] += 1
                self._articles.update(old.article_id, self._fields(entry), entry.body)
                self._articles.save_sighting(old.id, self._source_id, old.article_id, entry.keys)
        for old in stored.values():
            self._articles.forget(old)
        return self._counts

    def _adopt_predecessor(self, stored: list[Sighting], count: int) -> bool:
        """A new source with the entries of one that is no longer listed is that source, renamed and moved at once."""
        sources = self._library.sources
        own = sources[self._source_id]
        shared = Counter(old.source_id for old in stored if not sources[old.source_id].listed)
        for old_id, common in shared.most_common(1):
            if not own.last_success and (common * 2 >= count or sources[old_id].title == own.title):
                self._writer.merge_source(old_id, self._source_id)
                return True
        return False

    def _add(self, entry: Entry) -> int:
        self._counts["new"] += 1
        self.found_news = True
        article_id = self._articles.add(self._fields(entry) | {"fetched_at": self._now}, entry.body)
        self._articles.save_sighting(None, self._source_id, article_id, entry.keys)
        return article_id

    def _refresh(self, entry: Entry, old: Sighting) -> None:
        if entry.keys != (old.guid, old.link, old.content):
            self._articles.save_sighting(old.id, self._source_id, old.article_id, entry.keys)
        is_owner = old.owner_id == self._source_id
        if old.content != entry.keys[2]:
            self._counts["updated"] += 1
            self._edit(entry, old, is_owner)
        elif is_owner and entry.url and entry.keys[1] != old.link:
            self._articles.update(old.article_id, {"url": entry.url})
        if entry.published_at is not None and (old.published_at is None or (self._is_rezoned and is_owner)):
            self._articles.update(old.article_id, {"published_at": entry.published_at})

    def _edit(self, entry: Entry, old: Sighting, is_owner: bool) -> None:
        stored = self._library.text_of(old.article_id)
        is_cut = len(entry.text) < len(stored) / 2 or (
            len(entry.text) < len(stored) - 40 and stored.startswith(entry.text[:-30])
        )
        is_worse = (old.from_page and len(entry.text) < len(stored)) or (entry.teaser and is_cut)
        if is_worse and is_owner:
            # The page has probably been edited too.
            again = {"from_page": PAGE_IS_STALE, "page_tries": 0, "page_retry_at": 0} if old.from_page else {}
            self._articles.update(
                old.article_id, {"title": entry.title, "summary": entry.summary} | again, Body.of(entry.title, stored)
            )
        elif is_owner or (not is_worse and len(entry.text) >= len(stored) * 0.9):
            self._replace(entry, old)

    def _take_over_if_fuller(self, entry: Entry, old: Sighting) -> None:
        stored = self._library.passages_of(old.article_id)
        # Of two equal copies in one run, the source that is listed first is credited, whichever replied first.
        is_first = self._source_id < old.owner_id and stored[0].article.fetched_at == self._now
        if len(entry.text) + is_first > sum(len(passage.text) for passage in stored):
            self._replace(entry, old)
        elif old.published_at is None:
            self._articles.update(old.article_id, {"published_at": entry.published_at})

    def _replace(self, entry: Entry, old: Sighting) -> None:
        # The first date stays, because some feeds renew every date on each build.
        kept = {"published_at": old.published_at or entry.published_at, "url": entry.url or old.url}
        self._articles.update(old.article_id, self._fields(entry) | kept | {"from_page": False}, entry.body)

    def _fields(self, entry: Entry) -> dict[str, Any]:
        names = ("url", "title", "author", "summary", "published_at", "teaser")
        return {name: getattr(entry, name) for name in names} | {"source_id": self._source_id}
