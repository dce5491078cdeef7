"""What HTML's tags mean to a reader, and whether a text has any."""

import re

UNSHOWN = frozenset(
    "script style head template noscript nav iframe svg button select -comment rt rp annotation annotation-xml".split()
)
BLOCKS = frozenset(
    """p div section article figure figcaption header footer main aside dl dt dd hr details summary center address
    form caption tr td th li fieldset legend""".split()
)
NEVER_CLOSED = frozenset("p br img li td th tr dd dt hr input option meta link source wbr col area embed track".split())
_OTHERS = """a abbr audio b big blockquote body cite code del em font h1 h2 h3 h4 h5 h6 html i ins kbd mark math ol
    pre q ruby s small span strike strong sub sup table tbody tfoot thead tt u ul video"""
KNOWN = UNSHOWN | BLOCKS | NEVER_CLOSED | frozenset(_OTHERS.split())

_SURE_MARKUP = re.compile(
    r"</[a-z][\w:-]*\s*>|<(?:br|hr|p|li|div)\s*/?>|<[a-z][\w:-]*\s+[\w:-]+\s*=|<!--", re.IGNORECASE
)
_SURE_IN_A_TITLE = re.compile(r"<([a-z]\w*)\b[^<>]*>[^<]*(?:<[^<]*){0,6}?</\1>|<br\s*/?>|<img\s", re.IGNORECASE)


def has_markup(text: str) -> bool:
    """False for plain text with angle brackets: vector<int>, <ann@example.org>, or a < b."""
    return bool(_SURE_MARKUP.search(text))


def title_has_markup(title: str) -> bool:
    """A tag that is never closed is being talked about: "What's new in <select>"."""
    return bool(_SURE_IN_A_TITLE.search(title))
