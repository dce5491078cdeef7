"""Recognise the user's sources by what people call them."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from feedask.errors import UsageError, suggestion
from feedask.messages import Message
from feedask.store.records import SourceState
from feedask.text.terms import is_cjk, squash

_SUBTITLE = re.compile(r"\s+[-–—>·]\s+|\s*[|｜:：(（]|-{2,}")
_DOMAIN = re.compile(r"^(?:www|feeds?|rss|blog)\.|\.(?:com|org|net|io|dev|co|cn|me|info)(?:\.\w\w)?$", re.IGNORECASE)
_GENERIC = re.compile(
    r"(?:['’]s)?\s+(?:web)?(?:blog|news|feed|newsletter|podcast|daily|magazine|online)$|的?(?:网络日志|博客|周刊|日报|网)$",
    re.I,
)
_BEFORE = re.compile(r"\b(?:according to|by|from|in|on|per|did|does|do|has)(?: the)? ['‘\"“]?$", re.IGNORECASE)
AS_A_SUBJECT = re.compile(
    r"(?:\b(?:about|regarding|mentions?|mentioning|with)(?: the)? |关于|關於|有关|提到|[讲講带帶] ?)$", re.IGNORECASE
)
NAME_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
MAX_NAME_TOKENS = 12


class Mention(NamedTuple):
    start: int
    end: int
    source_ids: frozenset[int]
    is_only_a_source: bool  # False for "Go" of "Go blog", which is as likely the subject of the question.


@lru_cache(maxsize=4096)
def aliases(name: str) -> dict[str, bool]:
    """Squashed spellings of a name, each with whether it can only mean the source."""
    main = _DOMAIN.sub("", _SUBTITLE.split(name)[0])
    bare = re.sub(r"^the\s+", "", main, flags=re.IGNORECASE)
    initials = ["".join(word[0] for word in bare.split())] if len(bare.split()) > 2 else []
    found = {squash(_GENERIC.sub("", bare)): False} | {squash(each): True for each in (name, main, bare, *initials)}
    return {alias: is_sure for alias, is_sure in found.items() if len(alias) > 1}


def find_mentions(text: str, sources: Iterable[SourceState]) -> list[Mention]:
    known: dict[str, dict[int, bool]] = {}
    for source in sources:
        for alias, is_sure in aliases(source.name).items():
            known.setdefault(alias, {})[source.id] = is_sure
    tokens = [(squash(token[0]), token.start(), token.end()) for token in NAME_TOKEN.finditer(text)]
    mentions: list[Mention] = []
    for n, (_, start, _) in enumerate(tokens):
        spelled, longest = "", None
        for word, _, end in tokens[n : n + MAX_NAME_TOKENS]:
            if (spelled := spelled + word) in known:
                longest = Mention(start, end, frozenset(known[spelled]), all(known[spelled].values()))
        if longest and start >= (mentions[-1].end if mentions else 0):
            written = text[start : longest.end]
            # "fortune" and "the age" are ordinary words unless they are capitalized or stand where a source would.
            is_a_name = not written.islower() or is_cjk(written) or " " in written or _BEFORE.search(text, 0, start)
            if is_a_name and not AS_A_SUBJECT.search(text, 0, start):
                mentions.append(longest)
    return mentions


def resolve_source(wanted: str, sources: Iterable[SourceState]) -> tuple[int, ...]:
    """The sources that a filter means: by name, else by tag, else by alias or part of a name."""
    states, key = list(sources), squash(wanted)
    tests: list[Callable[[SourceState], bool]] = [
        lambda s: wanted in (s.name, s.key, f"{s.name} ({s.key})", f"{s.name} ({s.host.rpartition('/')[2]})"),
        lambda s: squash(s.name) == key,
        lambda s: key in map(squash, s.tags),
        lambda s: key in aliases(s.name) or wanted.lower() == s.host,
        lambda s: key in squash(s.name),
    ]
    if not key:  # A name with no letters is in every other, so it must match exactly.
        tests = tests[:1]
    for test in tests:
        if found := tuple(state.id for state in filter(test, states)):
            return found
    raise UsageError(
        Message("no_source_or_tag", wanted=wanted, hint=suggestion(wanted, (state.name for state in states)))
    )
