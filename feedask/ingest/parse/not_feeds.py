"""Say what was found where a feed was expected."""

import re

from selectolax.lexbor import LexborHTMLParser

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.text.plain import one_line

PAGE_HEAD_LENGTH = 100_000
MAX_TITLE_WORDS = 20


class NotAFeedError(FeedaskError):
    """Its message says what was found instead."""


def describe_json(value: object) -> NotAFeedError:
    is_manifest = isinstance(value, dict) and bool(value.keys() & {"start_url", "icons", "short_name"})
    return NotAFeedError(Message("is_manifest" if is_manifest else "is_other_json"))


def describe_markup(text: str) -> NotAFeedError:
    root = re.search(r"<([a-zA-Z][\w:-]{0,40})", text)
    if not root:
        return NotAFeedError(Message("is_neither"))
    if root[1] in ("urlset", "sitemapindex"):
        return NotAFeedError(Message("is_sitemap"))
    if root[1] == "opml":
        return NotAFeedError(Message("is_opml"))
    if not re.search(r"<(?:html|head|body|div|p|h1|meta|script)[\s>]", text[:PAGE_HEAD_LENGTH], re.IGNORECASE):
        return NotAFeedError(Message("is_other_xml", root=root[1]))
    page = LexborHTMLParser(text[:PAGE_HEAD_LENGTH])
    heading = next((node.text() for node in page.css("title, h1, body") if node.text().strip()), "")
    links_to_a_feed = page.css_first("link[rel~=alternate i][type*=rss], link[rel~=alternate i][type*=atom]")
    # Whole words, since a secret is masked later and only if it is whole.
    title = re.findall(r"[!-~]+ ?|.", one_line(heading)[:2000])[:MAX_TITLE_WORDS]
    return NotAFeedError(Message("is_page_with_feed" if links_to_a_feed else "is_page", title="".join(title).strip()))
