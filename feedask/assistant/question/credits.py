"""Whose articles a request asks for: a source or an author, by any telling part of the name."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from feedask.assistant.question.parsed import Credit
from feedask.assistant.question.source_names import AS_A_SUBJECT, MAX_NAME_TOKENS, NAME_TOKEN, aliases
from feedask.assistant.question.wording import overlaps
from feedask.errors import UsageError
from feedask.messages import Message
from feedask.store.library import Library
from feedask.store.records import Filter
from feedask.text.terms import fold, is_cjk, squash
from feedask.text.words import content_terms, subject_of

ELSEWHERE = 24  # A word that this many passages of other sources have is a subject, even if a source's name has it too.
_BEFORE_AN_AUTHOR = re.compile(r"\b(?:by|from|did|has|does) $", re.IGNORECASE)
_AFTER_AN_AUTHOR = re.compile(r"['’]s\b| (?:wr[io]te|posts?|posted|articles?|columns?)\b|.{0,3}[写寫发發的]|署名")
_CREDITED = re.compile(
    r"\b(?:by|from) (?!the (?:last|past))([^\W\d][\w.'’-]*(?: (?!about|on\b|in\b)[\w.'’-]+){0,2})"
    r"|\b(?:did|has) (.{2,40}?) (?:write|written|post|publish)|^([^，,\s]{2,12}?)都?[写寫发發][了过過的]",
    re.IGNORECASE,
)


def find_credits(text: str, library: Library) -> list[Credit]:
    """The longest names first, and none that overlaps another."""
    tokens = list(NAME_TOKEN.finditer(text))[:60]
    words = [
        *(word for word in subject_of(text).split() if word.isascii()),
        *(token[0] for token in tokens if is_cjk(token[0])),
    ]
    authors = _by_author(library.bylines_with(words))
    source_names = {source.id: _tokens(source.name) for source in library.sources.values()}
    author_names = {name: _tokens(name) for name in authors}
    credits: list[Credit] = []
    for start, end in _spans(tokens):
        written, spelled = text[start:end], squash(text[start:end])
        is_taken = overlaps(Credit(start, end), credits)
        if is_taken or len(spelled.encode()) < 3 or len(spelled) < 2 or AS_A_SUBJECT.search(text, 0, start):
            continue
        exact = frozenset(n for n, source in library.sources.items() if spelled in aliases(source.name))
        partly = frozenset(n for n, name in source_names.items() if spelled in name)
        is_credited = _BEFORE_AN_AUTHOR.search(text, 0, start) or _AFTER_AN_AUTHOR.match(text, end)
        people = [
            name
            for name, parts in author_names.items()
            if spelled == squash(name) or (is_credited and spelled in parts)
        ]
        if partly and not exact and _is_a_short_name(text, start, end, partly, library):
            credits.append(Credit(start, end, partly))
        elif not (exact or partly or people) or not (subject_of(written) or " " in written):
            continue
        elif exact or (not people and _is_telling(written, partly, library)):
            credits.append(Credit(start, end, exact or partly))
        elif people:
            credits.append(Credit(start, end, bylines=tuple(line for name in people for line in authors[name])))
    return sorted(credits)


def credited_name(text: str) -> str:
    """The X of "posts by X" or "what did X write"."""
    found = _CREDITED.search(text)
    return subject_of(found[1] or found[2] or found[3]) if found else ""


def unknown_writer(text: str, library: Library) -> bool:
    """Whether it asks only what someone wrote, of whom the store has never heard."""
    name = credited_name(text)
    return bool(name) and name == subject_of(text) and not library.ids_with_all(content_terms(name), Filter())


def nearest_names(name: str, library: Library, cutoff: float = 0.0) -> list[str]:
    pieces = [word[n : n + 3] for word in name.split() for n in range(max(len(word) - 2, 1))]
    pieces += [word[:2] for word in name.split()]
    names = [*(source.name for source in library.sources.values()), *_by_author(library.bylines_with(pieces))]
    by_spelling = {fold(each): each for each in names}
    return [by_spelling[each] for each in get_close_matches(fold(name), by_spelling, 3, cutoff)]


def resolve_author(wanted: str, library: Library) -> tuple[str, ...]:
    """The bylines that a filter means: those with that name, else with it as a part of one."""
    authors, key = _by_author(library.bylines_with(NAME_TOKEN.findall(wanted))), squash(wanted)
    names = [name for name in authors if squash(name) == key] or [name for name in authors if key in _tokens(name)]
    if not names:
        raise UsageError(Message("no_such_author", wanted=wanted, choices=", ".join(nearest_names(wanted, library))))
    return tuple(line for name in names for line in authors[name])


def _by_author(bylines: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for byline in bylines:
        # Some feeds give all their authors in one string.
        for name in {*byline.splitlines(), *re.split(r"\n|[,;] | and ", byline)}:
            found.setdefault(name, []).append(byline)
    return found


@lru_cache(maxsize=4096)
def _tokens(name: str) -> frozenset[str]:
    """Every run of a name's words, squashed."""
    words = [squash(word) for word in NAME_TOKEN.findall(name)][:30]
    return frozenset("".join(words[start:end]) for end in range(len(words) + 1) for start in range(end))


def _spans(tokens: list[re.Match[str]]) -> Iterator[tuple[int, int]]:
    for length in range(MAX_NAME_TOKENS, 0, -1):
        yield from ((first.start(), last.end()) for first, last in zip(tokens, tokens[length - 1 :], strict=False))


def _is_a_short_name(text: str, start: int, end: int, source_ids: frozenset[int], library: Library) -> bool:
    """As "the Post" is for the Coast Post, though its word is a common one."""
    written = text[start:end]
    stands_alone = text[:start].lower().endswith("the ") and written.istitle() and not text[end : end + 2].istitle()
    return stands_alone and all(library.sources[n].name.endswith(f" {written}") for n in source_ids)


def _is_telling(written: str, source_ids: frozenset[int], library: Library) -> bool:
    own = content_terms(subject_of(written))
    if not own or len({library.sources[n].name for n in source_ids}) > 2:
        return False
    others = Filter(source_ids=tuple(library.sources.keys() - source_ids))
    return len(library.match([], others, ELSEWHERE, required=own)) < ELSEWHERE
