"""Decide which stored article, if any, each entry of a feed is. No I/O: stored texts come through a function."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from feedask.ingest.entries import Entry
from feedask.ingest.likeness import (
    TELLING_LENGTH,
    contained_share,
    has_shrunk,
    have_same_figures,
    is_excerpt,
    shared_share,
)
from feedask.store.records import Sighting
from feedask.text.terms import squash, terms

SIMILAR, NEARLY_THE_SAME = 0.6, 0.9
LONG_TEXT = 1000
SYNDICATION_SECONDS = 14 * 86_400
MAX_RIVALS = 20  # How many of the latest entries with the same link or GUID are compared by text.
TextOf = Callable[[int], str]


def without_repeats(entries: list[Entry]) -> list[Entry]:
    """Drop each entry that has the content and the link (or, lacking one, the date) of an earlier entry."""
    unique: dict[tuple[int | None, ...], Entry] = {}
    for entry in entries:
        guid, link, content = entry.keys
        is_told_by_content = link is not None and len(entry.text) >= TELLING_LENGTH
        identity = (content, link) if is_told_by_content else (content, link, guid and entry.published_at)
        unique.setdefault(identity, entry)
    return list(unique.values())


class Matcher:
    def __init__(self, entries: list[Entry], stored: Iterable[Sighting], text_of: TextOf) -> None:
        self._entries = entries
        self._text_of = text_of
        self._guid_uses = Counter(entry.keys.guid for entry in entries)
        self._link_uses = Counter(entry.keys.link for entry in entries)
        self._by_guid: dict[int | None, list[Sighting]] = defaultdict(list)
        self._by_link: dict[int | None, list[Sighting]] = defaultdict(list)
        self._by_content: dict[int, list[Sighting]] = defaultdict(list)
        for sighting in stored:
            self._by_content[sighting.content].append(sighting)
            if sighting.guid is not None:
                self._by_guid[sighting.guid].append(sighting)
            if sighting.link is not None:
                self._by_link[sighting.link].append(sighting)

    def pair(self, source_id: int, dated: Callable[[int], list[Sighting]]) -> dict[int, Sighting]:
        """For each entry that this source has carried before, by position: its stored self. Surest matches go first.

        `dated` gives the source's stored entries that have a certain date.
        """
        paired: dict[int, Sighting] = {}
        taken: set[int] = set()

        def with_its_date(entry: Entry) -> list[Sighting]:
            return _latest(dated(entry.published_at)) if entry.published_at else []

        passes = [
            (self._with_its_content, _is_identical),
            (self._with_its_content, _has_moved),
            (self._with_its_guid_or_link, self._is_edit),
            (with_its_date, self._is_retitled),
        ]
        for candidates, is_same in passes:
            for n, entry in enumerate(self._entries):
                if n in paired:
                    continue
                for old in candidates(entry):
                    if old.source_id == source_id and old.id not in taken and is_same(entry, old):
                        paired[n] = old
                        taken.add(old.id)
                        break
        return paired

    def elsewhere(self, entry: Entry, source_id: int, taken: set[int]) -> Sighting | None:
        """The same article from another source: the same content, or the same link with more or less of it."""
        for old in [*self._with_its_content(entry), *_latest(self._by_link.get(entry.keys.link, []))]:
            if old.source_id == source_id or old.article_id in taken:
                continue
            same_link = old.link is not None and old.link == entry.keys.link
            if not same_link and not _could_be_a_copy(entry, old):
                continue
            # The stored text decides, since that source may have moved on from what its entry once said.
            short, long = sorted((entry.text, self._text_of(old.article_id)), key=len)
            is_telling = squash(entry.title) == squash(old.title) or len(short) >= TELLING_LENGTH
            if is_telling and (short == long or (same_link and is_excerpt(short, long))):
                return old
        return None

    def namesake(self, entry: Entry, source_id: int) -> Sighting | None:
        """Another source's text under the same link and title. Both are kept, as one story."""
        rivals = _latest(self._by_link.get(entry.keys.link, [])) if entry.title else []
        return next((old for old in rivals if old.title == entry.title and old.source_id != source_id), None)

    def _with_its_content(self, entry: Entry) -> list[Sighting]:
        return self._by_content.get(entry.keys.content, [])[::-1]

    def _with_its_guid_or_link(self, entry: Entry) -> list[Sighting]:
        return _latest(self._by_guid.get(entry.keys.guid, [])) + _latest(self._by_link.get(entry.keys.link, []))

    def _is_edit(self, entry: Entry, old: Sighting) -> bool:
        guid, link, _ = entry.keys
        same_guid = guid is not None and guid == old.guid and self._guid_uses[guid] == 1
        same_link = link is not None and link == old.link and self._link_uses[link] == 1
        same_title = entry.title == old.title
        same_date = entry.published_at is not None and entry.published_at == old.published_at
        is_same_entry = (same_guid and (link == old.link or old.link is None)) or (same_link and guid == old.guid)
        stored = self._text_of(old.article_id)
        if _is_redated(entry, old):
            return (same_guid or is_same_entry) and _is_slight_change(entry, old, stored)
        if (same_guid or same_link) and same_title and same_date and (entry.title or is_same_entry):
            return True
        has_all_but_its_text = same_title and same_date and (guid, link) == (old.guid, old.link)
        if old.is_unmended and (has_all_but_its_text or (is_same_entry and (same_title or same_date))):
            return True  # The parser may have changed all of its text.
        if is_same_entry and same_title and len(entry.text) < TELLING_LENGTH * 3 and has_shrunk(entry.text, stored):
            return True  # A paywall's notice.
        is_anchored = (
            is_same_entry or same_link or (same_guid and (same_title or same_date)) or (same_title and link == old.link)
        )
        return is_anchored and _is_alike(entry, old, stored, is_same_entry)

    def _is_retitled(self, entry: Entry, old: Sighting) -> bool:
        """Its GUID and link may be made from its title, so only its text and date are left to know it by."""
        has_its_guid = old.guid is not None and old.guid in self._guid_uses
        has_its_link = old.link is not None and old.link in self._link_uses
        is_still_there = has_its_guid or has_its_link
        return not is_still_there and len(terms(entry.text[:200])) >= 3 and entry.text == self._text_of(old.article_id)


def _latest(sightings: list[Sighting]) -> list[Sighting]:
    return sightings[-MAX_RIVALS:][::-1]


def _is_alike(entry: Entry, old: Sighting, stored: str, is_same_entry: bool) -> bool:
    if not entry.text or not stored:
        return is_same_entry and (entry.title == old.title or shared_share(entry.title, old.title) >= SIMILAR)
    if entry.text == stored:
        return is_same_entry or len(terms(stored[:200])) >= 3
    if not is_same_entry and min(len(set(terms(text[:200]))) for text in (entry.text, stored)) < 5:
        return False
    short, long = sorted((entry.text, stored), key=len)
    may_be_part = is_same_entry or old.from_page
    if shared_share(short, long) >= SIMILAR:
        return True
    return may_be_part and len(short) < len(long) * SIMILAR and contained_share(short, long) >= SIMILAR


def _is_slight_change(entry: Entry, old: Sighting, stored: str) -> bool:
    """With a new date it is the next issue of something daily, unless it plainly is the same text touched up."""
    short, long = sorted((entry.text, stored), key=len)
    if not short:
        return entry.title == old.title
    if is_excerpt(short, long) and len(short) >= TELLING_LENGTH / 2:
        return True
    if old.from_page:
        return contained_share(entry.text, stored) >= NEARLY_THE_SAME
    if len(short) >= LONG_TEXT:
        return shared_share(short, long) >= (SIMILAR if have_same_figures(short, long) else NEARLY_THE_SAME)
    return have_same_figures(short, long) and shared_share(short, long) >= 0.8


def _is_redated(entry: Entry, old: Sighting) -> bool:
    return None not in (entry.published_at, old.published_at) and entry.published_at != old.published_at


def _could_be_a_copy(entry: Entry, old: Sighting) -> bool:
    apart = abs(entry.published_at - old.published_at) if entry.published_at and old.published_at else 0
    return len(entry.text) >= TELLING_LENGTH and apart <= SYNDICATION_SECONDS


def _is_identical(entry: Entry, old: Sighting) -> bool:
    return (entry.keys.guid, entry.keys.link) == (old.guid, old.link)


def _has_moved(entry: Entry, old: Sighting) -> bool:
    guid, link, _ = entry.keys
    is_anchored = (guid is not None and guid == old.guid) or (link is not None and link == old.link)
    return is_anchored or not _is_redated(entry, old)
