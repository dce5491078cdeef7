"""Decide which stored article, if any, each entry of a feed is. No I/O: stored texts come through a function."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from urllib.parse import urlsplit

from feedask.ingest.entries import Entry
from feedask.store.records import Sighting
from feedask.text.terms import squash, terms

TELLING_LENGTH = 80  # Shorter texts are equal by chance: "Comments", "No description".
SIMILAR = 0.6
SYNDICATION_SECONDS = 14 * 86_400
MAX_RIVALS = 20  # How many of the latest entries with the same link or GUID are compared by text.
TextOf = Callable[[int], str]


def without_repeats(entries: list[Entry]) -> list[Entry]:
    """Drop each entry that has the content and the link (or, lacking one, the date) of an earlier entry."""
    unique: dict[tuple[int | None, ...], Entry] = {}
    for entry in entries:
        guid, link, content = entry.keys
        is_told_by_content = link is not None and len(entry.text) >= TELLING_LENGTH
        unique.setdefault(
            (content, link) if is_told_by_content else (content, link, guid and entry.published_at), entry
        )
    return list(unique.values())


class Matcher:
    def __init__(self, entries: list[Entry], stored: Iterable[Sighting], text_of: TextOf) -> None:
        self._entries = entries
        self._text_of = text_of
        self._uses = Counter(key for entry in entries for key in enumerate(entry.keys))
        self._stored: dict[tuple[int, int | None], list[Sighting]] = defaultdict(list)
        for sighting in stored:
            for key in enumerate((sighting.guid, sighting.link, sighting.content)):
                if key[1] is not None:
                    self._stored[key].append(sighting)

    def pair(self, source_id: int) -> dict[int, Sighting]:
        """For each entry that this source has carried before, by position: its stored self. Surest matches go first."""
        paired: dict[int, Sighting] = {}
        if not self._stored:
            return paired
        taken: set[int] = set()
        for kinds, is_same in (((2,), _is_identical), ((2,), _has_moved), ((0, 1), self._is_edit)):
            for n, entry in enumerate(self._entries):
                for old in () if n in paired else self._sharing(entry, kinds):
                    if old.source_id == source_id and old.id not in taken and is_same(entry, old):
                        paired[n] = old
                        taken.add(old.id)
                        break
        return paired

    def elsewhere(self, entry: Entry, source_ids: set[int], taken: set[int]) -> Sighting | None:
        """The same article from another source: the same content, or the same link with more or less of it."""
        for old in self._sharing(entry, (2, 1)):
            if old.source_id in source_ids and old.article_id not in taken:
                same_link = old.link is not None and old.link == entry.keys[1]
                if old.content == entry.keys[2] and (same_link or _could_be_a_copy(entry, old)):
                    return old
                if same_link and self._is_excerpt(entry, old):
                    return old
        return None

    def namesake(self, entry: Entry) -> Sighting | None:
        """Another source's text under the same link and title. Both are kept, as one story."""
        return next((old for old in self._sharing(entry, (1,)) if entry.title and old.title == entry.title), None)

    def _sharing(self, entry: Entry, kinds: tuple[int, ...]) -> list[Sighting]:
        groups = [self._stored.get((kind, entry.keys[kind]), []) for kind in kinds]
        return [
            old
            for kind, group in zip(kinds, groups, strict=True)
            for old in group[: None if kind == 2 else -MAX_RIVALS - 1 : -1]
        ]

    def _is_edit(self, entry: Entry, old: Sighting) -> bool:
        guid, link, _ = entry.keys
        same_guid = guid is not None and guid == old.guid and self._uses[0, guid] == 1
        same_link = link is not None and link == old.link and self._uses[1, link] == 1
        same_title = bool(entry.title) and entry.title == old.title
        redated, same_date = (
            _is_redated(entry, old),
            entry.published_at is not None and entry.published_at == old.published_at,
        )
        if same_guid and link == old.link:
            is_permalink = bool(link and urlsplit(entry.url)[2:] not in (("", "", ""), ("/", "", "")))
            return same_title or same_date or (is_permalink and not redated) or self._is_similar(entry, old)
        if same_guid:
            return (same_title and not redated) or ((same_title or same_date) and self._is_similar(entry, old))
        if redated:
            return False
        if same_link:
            return (same_title and (same_date or guid == old.guid)) or self._is_similar(entry, old)
        return same_title and link == old.link and (guid == old.guid or self._is_similar(entry, old))

    def _is_similar(self, entry: Entry, old: Sighting) -> bool:
        one, other = set(terms(entry.text[:20_000])), set(terms(self._text_of(old.article_id)[:20_000]))
        size = min(len(one), len(other))
        return size >= 5 and len(one & other) >= SIMILAR * (len(one) if old.from_page else max(len(one), len(other)))

    def _is_excerpt(self, entry: Entry, old: Sighting) -> bool:
        short, long = sorted((squash(entry.text), squash(self._text_of(old.article_id))), key=len)
        same_title = squash(entry.title) == squash(old.title)
        # A teaser may end in "read more", so its last part need not be there.
        opening = short if len(short) == len(long) else short[: len(short) * 3 // 4]
        is_part = short in long or (len(short) < len(long) * 0.8 and opening in long)
        return is_part and (same_title or len(short) >= TELLING_LENGTH)


def _is_redated(entry: Entry, old: Sighting) -> bool:
    return None not in (entry.published_at, old.published_at) and entry.published_at != old.published_at


def _could_be_a_copy(entry: Entry, old: Sighting) -> bool:
    apart = abs(entry.published_at - old.published_at) if entry.published_at and old.published_at else 0
    return len(entry.text) >= TELLING_LENGTH and apart <= SYNDICATION_SECONDS


def _is_identical(entry: Entry, old: Sighting) -> bool:
    return entry.keys[:2] == (old.guid, old.link)


def _has_moved(entry: Entry, old: Sighting) -> bool:
    guid, link, _ = entry.keys
    is_anchored = (guid is not None and guid == old.guid) or (link is not None and link == old.link)
    return is_anchored or not _is_redated(entry, old)
