"""Resolve and compare addresses."""

import re
from urllib.parse import unquote, urljoin, urlsplit, urlunsplit

from feedask.text.plain import is_web_link, one_line

_TRACKING = re.compile(
    r"(?:utm_\w*|mc_[ce]id|[fg]b?clid|dclid|msclkid|yclid|igshid|mkt_tok|_hs\w+|spm(?:_id_from)?|vd_source|ncid|cmpid"
    r"|ref_src|at_(?:medium|campaign)|smid|share_(?:source|medium))=|(?:ref|src|source|from|partner|emc)=(?:rss|feed|atom)",
    re.IGNORECASE,
)
_BARE_HOST = re.compile(r"(?:www\.[\w.-]+|[\w-]+(?:\.[\w-]+)*\.(?!html?|php|aspx?|xml)[a-z]{2,6}(?=/))(?:/|$)")


def host_of(url: str) -> str:
    """Host and port, with no credentials."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


def public_base(url: str) -> str:
    """The feed's address as a base for its relative links, which must not inherit its login or query."""
    return urlunsplit(urlsplit(url)._replace(netloc=host_of(url), query=""))


def article_link(link: str, base: str) -> str:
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
    kept = [p for p in parts.query.split("&") if not _TRACKING.match(p)]
    return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2], query="&".join(kept)))


def link_identity(url: str) -> str:
    """The same for every spelling of one address. Fragments and other parameters can tell articles apart."""
    parts = urlsplit(url)
    host = re.sub(r"^www\.|:(?:80|443)$", "", parts.netloc.lower())
    query = "&".join(sorted(parts.query.split("&")))
    return unquote(f"{host}{parts.path.rstrip('/')}?{query}#{parts.fragment}")
