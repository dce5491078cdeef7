"""Addresses: resolving, comparing, and keeping their secrets out of sight."""

import re
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

from feedask.text.plain import is_web_link, one_line

MIN_SECRET_LENGTH = 6  # A shorter one would be found in ordinary words.
_TRACKING = re.compile(
    r"(?:utm_\w*|mc_[ce]id|[fg]b?clid|dclid|msclkid|yclid|igshid|mkt_tok|_hs\w+|spm(?:_id_from)?|vd_source|ncid|cmpid"
    r"|ref_src|at_(?:medium|campaign)|smid|share_(?:source|medium))=|(?:ref|src|source|from|partner|emc)=(?:rss|feed|atom)",
    re.IGNORECASE,
)
_SURE_SECRET = re.compile(
    r"[^=]*(?:token|secret|auth|pass(?:word|wd|key)?|pwd|credential|signature|(?:api|access|private)[_-]?key)=.", re.I
)
_MAYBE_SECRET = re.compile(
    r"(?:[^=]*[_-])?(?:key|code|sig|session|sid)=(?=.*\d)(?=.*[a-z]).{8}", re.I
)  # Not ?code=600519.
_TOKEN_LIKE = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])\w{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.ASCII)
_BARE_HOST = re.compile(r"(?:www\.[\w.-]+|[\w-]+(?:\.[\w-]+)*\.(?!html?|php|aspx?|xml)[a-z]{2,6}(?=/))(?:/|$)")


def host_of(url: str) -> str:
    """Host and port, with no credentials."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


def _is_secret(pair: str) -> bool:
    name, _, value = pair.partition("=")
    return bool(
        _SURE_SECRET.match(pair)
        or _MAYBE_SECRET.match(pair)
        or (_TOKEN_LIKE.fullmatch(value) and not name.lower().endswith(("id", "list")))
    )


def without_secrets(url: str) -> str:
    """The address with no user, password or parameter that looks like a credential."""
    parts = urlsplit(url)
    query = "&".join(pair for pair in parts.query.split("&") if not _is_secret(pair))
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query))


def secrets_in(url: str) -> list[str]:
    """What may be a credential in a feed's address. Private feeds often repeat it in their titles and links."""
    parts = urlsplit(url)
    named = [pair.partition("=")[2] for pair in parts.query.split("&") if _is_secret(pair)]
    found = [parts.password or "", *named, *_TOKEN_LIKE.findall(parts.path)]
    return [spelling for secret in found if len(secret) >= MIN_SECRET_LENGTH for spelling in {secret, unquote(secret)}]


def public_base(url: str) -> str:
    """The feed's address as a base for its relative links, which must not inherit its login or query."""
    return urlunsplit(urlsplit(without_secrets(url))._replace(query=""))


def article_link(link: str, base: str, secrets: list[str]) -> str:
    """An absolute http(s) address without tracking parameters, or "" where the link gives none."""
    link = one_line(link).replace(" ", "%20")
    try:
        if _BARE_HOST.match(link):
            link = f"https://{link}"
        if not link or not is_web_link(link := urljoin(base, link)):
            return ""
        parts = urlsplit(link)
    except ValueError:
        return ""
    kept = [p for p in parts.query.split("&") if not _TRACKING.match(p) and p.partition("=")[2] not in secrets]
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2], query="&".join(kept)))


def link_identity(url: str) -> str:
    """The same for every spelling of one address. Fragments and other parameters can tell articles apart."""
    parts = urlsplit(url)
    host = re.sub(r"^www\.|:(?:80|443)$", "", parts.netloc.lower())
    query = "&".join(sorted(parts.query.split("&")))
    return unquote(f"{host}{parts.path.rstrip('/')}?{query}#{parts.fragment}")
