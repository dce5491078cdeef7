"""Cut a long XML feed into smaller ones that several cores can parse, and join their entries again."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from feedask.ingest.entries import LANGUAGE_SAMPLE, Feed

SLICE_BYTES = 2_000_000
_BETWEEN_ENTRIES = re.compile(rb"</(item|entry)>\s*(?=<\1[\s>])")


class Slices(NamedTuple):
    """The first is the feed with only its opening entries. Each of the others repeats those, and adds some more.

    So all agree on what the opening entries decide, such as the language.
    """

    bodies: list[bytes]
    entry_count: int

    def join(self, feeds: list[Feed]) -> Feed | None:
        """What parsing the whole would give, or None where that is not certain.

        If every slice is well-formed, no cut fell inside a text. If the counts agree, only entries were shared out.
        """
        opening, *others = feeds
        held = opening.held + sum(feed.held - opening.held for feed in others)
        if held != self.entry_count or any(feed.refused or not feed.is_well_formed for feed in feeds):
            return None
        later = [entry for feed in others for entry in feed.entries[len(opening.entries) :]]
        return replace(opening, entries=opening.entries + later, held=held)


def slice_feed(body: bytes, size: int = SLICE_BYTES) -> Slices | None:
    """None for a feed that is better parsed whole."""
    if len(body) < 2 * size or b"<!ENTITY" in body:  # The limit on their growth is for a whole feed.
        return None
    gaps = list(_BETWEEN_ENTRIES.finditer(body))
    if len(gaps) <= LANGUAGE_SAMPLE:
        return None
    closing_tag = b"</%s>" % gaps[-1][1]
    cuts, end = [gaps[LANGUAGE_SAMPLE - 1].end()], body.rindex(closing_tag) + len(closing_tag)
    for gap in gaps[LANGUAGE_SAMPLE:]:
        if gap.end() - cuts[-1] >= size:
            cuts.append(gap.end())
    head, tail = body[: cuts[0]], body[end:]
    if len(head) + len(tail) > size / 2 or end <= gaps[-1].end():
        return None
    middles = (body[start:stop] for start, stop in pairwise([*cuts, end]))
    return Slices([head + middle + tail for middle in (b"", *middles)], len(gaps) + 1)
