"""Add one parsed feed or folder to the store. The caller holds the transaction.

A poll never destroys text, and a source is credited only with what it published.
"""

from collections import Counter
from functools import partial
from typing import Any

from feedask.errors import FeedaskError
from feedask.ingest.dedup import Matcher, without_repeats
from feedask.ingest.entries import Entry, Feed
from feedask.ingest.likeness import has_shrunk, is_excerpt
from feedask.ingest.sources.roster import adopt_predecessor
from feedask.messages import Message
from feedask.store.articles import PAGE_IS_STALE
from feedask.store.records import Sighting
from feedask.store.store_writer import StoreWriter
from feedask.text.terms import squash

_NOTE_LABELS = ("url", "published_at", "authors", "categories")
MENDABLE_LENGTH = 500  # Format 1 may have stored a caption this long in place of a shorter text.


class Saver:
    def __init__(self, writer: StoreWriter, source_id: int, now: int, is_rezoned: bool = False) -> None:
        self._writer = writer
        self._articles = writer.articles
        self._library = writer.view()
        self._source_id = source_id
        self._now, self._is_rezoned = now, is_rezoned
        self.counts: Counter[str] = Counter()  # new, updated, duplicates and deleted
        self.found_news = False  # Whether the source brought anything that it had not brought before.

    def save_feed(self, entries: list[Entry], *, is_backfill: bool = False) -> None:
        distinct = without_repeats(entries)
        self.counts["duplicates"] += len(entries) - len(distinct)
        keys = [entry.keys for entry in distinct]
        stored = self._articles.sightings(self._source_id, keys)
        if adopt_predecessor(self._writer, self._source_id, stored, len(distinct), is_folder=False):
            stored = self._articles.sightings(self._source_id, keys)
        matcher = Matcher(distinct, stored, self._library.text_of)
        is_known = bool(stored or self._library.sources[self._source_id].last_success)
        dated = partial(self._articles.sightings_dated, self._source_id)
        paired = matcher.pair(self._source_id, dated) if is_known else {}
        taken = {old.article_id for old in paired.values()}
        for n, entry in enumerate(distinct):
            if n in paired and is_backfill:  # An older page's copy must not undo an edit.
                self._keep_aside(entry, paired[n].article_id)
            elif n in paired:
                self._refresh(entry, paired[n])
            elif copy := matcher.elsewhere(entry, self._source_id, taken):
                taken.add(copy.article_id)
                self._join(entry, copy)
            else:
                self.counts["new"] += 1
                article_id = self._add(entry, is_backfilled=is_backfill)
                if namesake := matcher.namesake(entry, self._source_id):
                    self._articles.join_story(article_id, namesake.article_id)

    def save_folder(self, folder: Feed) -> None:
        """A note is its path, and goes when its file does. Its keys match no feed's entry, so none merges into it."""
        for entry in folder.entries:
            entry.keys = entry.keys._replace(link=None, content=~entry.keys.content)
        alike = self._articles.sightings(self._source_id, [entry.keys for entry in folder.entries])
        adopt_predecessor(self._writer, self._source_id, alike, len(folder.entries), is_folder=True)
        stored = {old.guid: old for old in self._articles.sightings_of(self._source_id) if old.link is None}
        if stored and not folder.entries:
            raise FeedaskError(Message("folder_empty", count=len(stored)))
        for entry in folder.entries:
            if old := stored.pop(entry.keys.guid, None):
                self._refresh_note(entry, old)
            else:
                self.counts["new"] += 1
                self._add(entry)
        if not folder.unread_folders:
            self.counts["deleted"] += sum(map(self._articles.forget, stored.values()))

    def _refresh_note(self, note: Entry, old: Sighting) -> None:
        [article] = self._library.articles([old.article_id])
        is_changed = any(getattr(article, name) != getattr(note, name) for name in _NOTE_LABELS)
        if old.content != note.keys.content:
            self._articles.replace_text(article.id, self._source_id, _fields(note), note.body, self._now)
        elif is_changed:
            self._articles.relabel(article.id, _fields(note))
        else:
            return
        self.counts["updated"] += 1
        self._articles.update_sighting(old.id, note.keys)

    def _add(self, entry: Entry, **fields: Any) -> int:
        self.found_news = True
        fields = _fields(entry) | {"source_id": self._source_id, "fetched_at": self._now} | fields
        article_id = self._articles.add(fields, entry.body)
        self._articles.add_sighting(self._source_id, article_id, entry.keys)
        return article_id

    def _join(self, entry: Entry, old: Sighting) -> None:
        """Another source has this article, or more or less of it."""
        self.found_news = True
        self.counts["duplicates"] += 1
        [article], stored = self._library.articles([old.article_id]), self._library.text_of(old.article_id)
        self._articles.add_sighting(self._source_id, article.id, entry.keys, is_credited=False)
        if len(entry.text) > len(stored):
            self._replace(entry, old)
            return
        if (entry.title, entry.text) != (article.title, stored):
            self._keep_aside(entry, article.id)
        else:
            self._articles.credit(article.id, self._source_id)
            # Of two equal copies in one run, the source that is listed first is named first, whichever replied first.
            if self._source_id < old.owner_id and article.fetched_at == self._now:
                self._articles.update(article.id, {"source_id": self._source_id, "url": entry.url or old.url})
        if old.published_at is None:
            self._articles.update(article.id, {"published_at": entry.published_at})

    def _refresh(self, entry: Entry, old: Sighting) -> None:
        is_owner = old.owner_id == self._source_id
        if entry.keys != (old.guid, old.link, old.content) or old.is_unmended:
            self._articles.update_sighting(old.id, entry.keys)
        if is_owner and entry.url and entry.keys.link != old.link:
            self._articles.update(old.article_id, {"url": entry.url})
        if entry.published_at is not None and (old.published_at is None or (self._is_rezoned and is_owner)):
            self._articles.update(old.article_id, {"published_at": entry.published_at})
            old = old._replace(published_at=entry.published_at)
        if old.content != entry.keys.content:
            self.counts["updated"] += 1
            self._edit(entry, old)
        elif old.is_unmended:
            self._mend(entry, old)

    def _mend(self, entry: Entry, old: Sighting) -> None:
        """Its text is as format 1 read it, but that kept one author and no categories, and cut tables otherwise."""
        stored = self._library.passages_of(old.article_id)
        if "".join(passage.text for passage in stored) != entry.text:
            self._keep_aside(entry, old.article_id)
        elif old.owner_id != self._source_id:
            return
        elif [(passage.heading, passage.text) for passage in stored] != entry.body.cuts:
            self._articles.update(old.article_id, _labels(entry) | {"teaser": entry.teaser}, entry.body)
        else:
            self._articles.relabel(old.article_id, _labels(entry) | {"teaser": entry.teaser})

    def _edit(self, entry: Entry, old: Sighting) -> None:
        stored = self._library.text_of(old.article_id)
        is_shared = bool(set(self._articles.credited(old.article_id)) - {self._source_id})
        if (entry.title, entry.text) == (old.title, stored):  # It has caught up with another source's text.
            self._articles.credit(old.article_id, self._source_id)
        elif self._is_less(entry, old, stored):
            self._keep_aside(entry, old.article_id)
            if not is_shared:
                self._retitle(entry, old, stored)
        elif is_shared and not old.is_unmended:  # Where only our parser has changed, the others will catch up.
            self._part_ways(entry, old, stored)
        else:
            self._replace(entry, old)

    def _is_less(self, entry: Entry, old: Sighting, stored: str) -> bool:
        if old.from_page:
            return len(entry.text) < len(stored)
        if old.is_unmended and entry.text and len(stored) < MENDABLE_LENGTH and not is_excerpt(entry.text, stored):
            return False
        is_a_teaser_of_it = entry.teaser and len(squash(entry.text)) < len(squash(stored)) * 0.8
        return has_shrunk(entry.text, stored) or (is_a_teaser_of_it and len(stored) > MENDABLE_LENGTH)

    def _retitle(self, entry: Entry, old: Sighting, stored: str) -> None:
        if entry.title and entry.title != old.title:
            self._articles.keep_version(old.article_id, self._source_id, self._now, old.title, stored)
            self._articles.relabel(old.article_id, _labels(entry))
        if old.from_page:  # The page has probably been edited too.
            again = {"from_page": PAGE_IS_STALE, "page_tries": 0, "page_retry_at": 0, "summary": entry.summary}
            self._articles.update(old.article_id, again)

    def _part_ways(self, entry: Entry, old: Sighting, stored: str) -> None:
        """Other sources stand by the stored text, so this one's edit is an article of its own, in the same story."""
        self._articles.drop_sighting(old)
        article_id = self._add(entry, published_at=old.published_at)
        self._articles.join_story(article_id, old.article_id)
        self._articles.copy_versions(old.article_id, self._source_id, article_id)
        if old.is_credited:
            self._articles.keep_version(article_id, self._source_id, self._now, old.title, stored)

    def _keep_aside(self, entry: Entry, article_id: int) -> None:
        [article] = self._library.articles([article_id])
        if (entry.title, entry.text) != (article.title, self._library.text_of(article_id)):
            self._articles.keep_version(article_id, self._source_id, self._now, entry.title, entry.text)

    def _replace(self, entry: Entry, old: Sighting) -> None:
        # The first date stays, because some feeds renew every date on each build.
        kept = {"published_at": old.published_at or entry.published_at, "url": entry.url or old.url, "from_page": False}
        self._articles.replace_text(old.article_id, self._source_id, _fields(entry) | kept, entry.body, self._now)


def _labels(entry: Entry) -> dict[str, Any]:
    return {"title": entry.title, "authors": "\n".join(entry.authors), "categories": "\n".join(entry.categories)}


def _fields(entry: Entry) -> dict[str, Any]:
    names = ("url", "summary", "published_at", "claimed_at", "teaser")
    return _labels(entry) | {name: getattr(entry, name) for name in names}
