"""Failures that the user can act on. The message is one line that names the thing and the cause."""

from collections.abc import Iterable

from feedask.messages import Message


class FeedaskError(Exception):
    exit_code = 1
    status = "error"


class UsageError(FeedaskError):
    """A wrong argument or setting."""

    exit_code = 2


def suggestion(word: str, valid: Iterable[str], cutoff: float = 0.5) -> str:
    """The end of a message about an unknown word: the nearest valid one, or a few to choose from."""
    from difflib import get_close_matches

    choices = list(valid)
    if nearest := get_close_matches(word, choices, n=1, cutoff=cutoff):
        return Message("did_you_mean", word=nearest[0])
    return Message("choose_from", choices=", ".join(choices[:12]) + (", …" if len(choices) > 12 else ""))
