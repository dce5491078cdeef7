"""Say what was found where a feed was expected."""

import re

from selectolax.lexbor import LexborHTMLParser

from feedask.errors import FeedaskError
from feedask.ingest.links import article_link
from feedask.messages import Message
from feedask.text.plain import one_line, shorten

PAGE_HEAD_LENGTH = 100_000


class NotAFeedError(FeedaskError):
    def __init__(self, what: str, offered: tuple[str, ...] = ()) -> None:
        super().__init__(what, offered)  # Both, so that it survives the trip from a worker process.
        self.what = what
        self.offered = offered

    def __str__(self) -> str:
        return f"not a feed: {self.what}"


def describe_json(value: object) -> NotAFeedError:
    is_manifest = isinstance(value, dict) and bool(value.keys() & {"start_url", "icons", "short_name"})
    return NotAFeedError("it is a web app manifest (JSON)" if is_manifest else "it is JSON, but not a JSON Feed")


def describe_markup(text: str, url: str) -> NotAFeedError:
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
    links = [node.attributes for node in page.css("link[rel~=alternate i][href]")]
    links.sort(key=lambda link: bool(re.search("comment|评论", f"{link.get('title')} {link['href']}", re.IGNORECASE)))
    feeds = [
        link["href"] or ""
        for link in links
        if re.search(r"rss|atom|feed\+json|^application/json$", link.get("type") or "")
    ]
    offered = tuple(filter(None, (article_link(link, url, []) for link in feeds if "/wp-json/" not in link)))
    what = "it is a web page (HTML)" + (f' titled "{shorten(one_line(heading), 80)}"' if heading else "")
    return NotAFeedError(what + "; it links to a feed, which `feedask add` can find" * bool(feeds), offered)
