"""How a text that a source publishes now stands to one that is stored."""

import re

from feedask.text.terms import squash, terms

TELLING_LENGTH = 80  # Shorter texts are equal by chance: "Comments", "No description".
COMPARED_LENGTH = 20_000
TRAILER_LENGTH = 40  # What may follow the cut in an excerpt: "… Continue reading".


def shared_share(one: str, other: str) -> float:
    """Of the terms of the text that has more, the share that the other has too."""
    own, theirs = set(terms(one[:COMPARED_LENGTH])), set(terms(other[:COMPARED_LENGTH]))
    return len(own & theirs) / (max(len(own), len(theirs)) or 1)


def contained_share(part: str, whole: str) -> float:
    own = set(terms(part[:COMPARED_LENGTH]))
    return len(own & set(terms(whole[:COMPARED_LENGTH]))) / (len(own) or 1)


def have_same_figures(one: str, other: str) -> bool:
    return set(re.findall(r"\d+", one)) == set(re.findall(r"\d+", other))


def is_excerpt(short: str, long: str) -> bool:
    """Whether `short` is a piece of `long`, perhaps with a "read more" after it."""
    part, whole = squash(short), squash(long)
    if part in whole:
        return True
    opening = part[: max(len(part) * 3 // 4, len(part) - TRAILER_LENGTH * 3)]
    is_cut = len(part) < len(whole) * 0.8 or whole.startswith(part[:-TRAILER_LENGTH] or part)
    return len(part) < len(whole) - 10 and is_cut and opening in whole


def has_shrunk(new: str, stored: str) -> bool:
    """Whether `new` is a stub, an excerpt or a cut-off copy, where an edit would be a text in its own right."""
    size, stored_size = len(squash(new)), len(squash(stored))
    is_cut_off = size < stored_size and squash(stored).startswith(squash(new))
    return is_cut_off or size < stored_size / 2 or (size < stored_size - 10 and is_excerpt(new, stored))
