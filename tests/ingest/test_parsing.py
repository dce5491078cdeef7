import json
import random

import pytest

from feedask.app.samples import FOLDER
from feedask.errors import FeedaskError
from feedask.ingest.entries import MAX_ARTICLE_LENGTH
from feedask.ingest.parse.feeds import Origin, parse_feed
from feedask.ingest.parse.html_text import html_to_text
from tests.support import DATE, NOW, item, rss

CONTENT = '<content:encoded xmlns:content="http://purl.org/rss/1.0/modules/content/">{}</content:encoded>'
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom"{}><title>A</title><entry>{}</entry></feed>'


def parse(body, url="https://site.example/blog/feed.xml", content_type=None):
    return parse_feed(
        body if isinstance(body, bytes) else body.encode(), Origin(int(NOW.timestamp()), url, content_type)
    )


def only(*arguments, **options):
    (entry,) = parse(*arguments, **options).entries
    return entry


def test_rss_keeps_every_field():
    entry = only(
        rss(
            item(
                "T",
                "Short.",
                "https://a.example/1",
                "g",
                DATE,
                "<author>Ann</author>" + CONTENT.format("The long text."),
            )
        )
    )
    assert (entry.title, entry.summary, entry.text, entry.authors[0]) == ("T", "Short.", "The long text.", "Ann")
    assert (entry.url, entry.guid, entry.published_at) == ("https://a.example/1", "g", 1773651600)


def test_rss_1():
    body = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
        xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>R</title></channel>
        <item><title>One</title><dc:date>2026-03-16T09:00:00Z</dc:date></item></rdf:RDF>"""
    assert (only(body).title, only(body).published_at) == ("One", 1773651600)


def test_atom_with_only_an_updated_date_and_an_xml_base():
    entry = only(
        ATOM.format(' xml:base="https://b.example/x/"', '<link href="post"/><updated>2026-03-16T09:00:00Z</updated>')
    )
    assert (entry.url, entry.published_at) == ("https://b.example/x/post", 1773651600)


def test_json_feed_with_a_numeric_id_and_odd_items():
    items = [{"id": 7, "content_html": "<p>Hi</p>", "authors": [{"name": "Bo"}], "title": None}, "junk", {"authors": 3}]
    entry = only(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items}))
    assert (entry.guid, entry.text, entry.authors[0], entry.title) == ("7", "Hi", "Bo", "")


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("", "empty"),
        ("just words", "neither XML nor JSON"),
        ("/etc/hostname", "neither XML nor JSON"),
        ('<?xml version="1.0"?><urlset><url/></urlset>', "sitemap"),
        ('{"start_url": "/"}', "web app manifest"),
        ("[1]", "not a JSON Feed"),
        ("<html><title>Parked</title></html>", 'web page .* "Parked"'),
        ('<html><link rel="alternate" type="application/rss+xml" href="/f"></html>', "links to a feed"),
        ("<opml><body/></opml>", "OPML"),
        ('<rss version="2.0"><channel><tit', "cut off"),
        ("[" * 100_000, "JSON cannot be read"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_a_feed_is_named(body, named):
    with pytest.raises(FeedaskError, match=named):
        parse(body)


def test_a_feed_with_no_entries_is_still_a_feed():
    assert parse(rss()).entries == []


def test_broken_xml_keeps_its_entries():
    assert only('<rss version="2.0"><channel><item><title>R & D\x08</title></item>').title == "R & D"


def test_surrogate_and_oversized_character_references():
    assert only(rss("<item><title>a&#55357;&#56832;b&#99999999;c&#0;</title></item>")).title == "a😀bc"


@pytest.mark.parametrize(("encoding", "title"), [("gb2312", "中文标题"), ("big5", "中文標題"), ("utf-16", "中文")])
def test_declared_encodings(encoding, title):
    assert only(rss(item(title), encoding=encoding)).title == title


def test_gbk_that_is_declared_as_gb2312_after_a_newline():
    assert only(b"\n" + rss(item("朱镕基"), encoding="gbk").replace(b"gbk", b"gb2312")).title == "朱镕基"


def test_the_encoding_in_the_content_type():
    body = '<rss version="2.0"><channel><item><title>標題</title></item></channel></rss>'.encode("big5")
    assert only(body, content_type="text/xml; charset=Big5").title == "標題"


def test_half_a_character_spoils_only_itself():
    feed = parse(rss(item("第一篇"), item("第二篇")).replace("一".encode(), "一".encode()[:2]))
    assert [entry.title for entry in feed.entries] == ["第\ufffd篇", "第二篇"]


def test_a_guid_is_no_link_unless_it_is_an_address():
    assert (only(rss(item(guid="abc123"))).url, only(rss(item(guid="abc123"))).guid) == ("", "abc123")
    assert only(rss(item(guid="https://a.example/1"))).url == "https://a.example/1"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("/p/1", "https://site.example/p/1"),
        ("post.html", "https://site.example/blog/post.html"),
        ("//cdn.example/1", "https://cdn.example/1"),
        ("www.other.example/1", "https://www.other.example/1"),
        ("https://a.example/?id=2&utm_source=x#part", "https://a.example/?id=2#part"),
        ("javascript:alert(1)", ""),
        ("http://[broken", ""),
    ],
)
def test_links(link, expected):
    assert only(rss(item(link=link))).url == expected


def test_the_longest_body_wins_even_if_it_is_the_summary():
    assert (
        only(rss(item(text="The whole story is here.", extra=CONTENT.format("Photo")))).text
        == "The whole story is here."
    )


@pytest.mark.parametrize(
    "date", [None, "Mon, 01 Jan 2091 00:00:00 GMT", "Mon, 01 Jan 0001 00:00:00 +0000", "Invalid Date"]
)
def test_a_missing_or_impossible_date_stays_unknown(date):
    assert only(rss(item(date=date))).published_at is None


def test_teasers_are_marked_and_podcasts_and_short_posts_are_not():
    link, sound = "https://a.example/1", '<enclosure url="https://a.example/1.mp3" type="audio/mpeg"/>'
    assert only(rss(item(text="A line.", link=link))).teaser
    assert only(rss(item(text="Words. " * 100 + "[…]", link=link))).teaser
    assert not only(rss(item("", "A whole small post.", link))).teaser
    episode = only(rss(item(text="We talk.", extra=sound)))
    assert (episode.teaser, episode.text, episode.url) == (False, "We talk.", "https://a.example/1.mp3")


def test_a_video_is_its_description():
    group = (
        '<m:group xmlns:m="http://search.yahoo.com/mrss/"><m:description>Line one\nLine two</m:description></m:group>'
    )
    assert only(ATOM.format("", f"<title>V</title>{group}")).text == "Line one\nLine two"


def test_html_keeps_headings_lists_tables_and_code():
    html = """<h2>Head</h2><p>One <b>bold</b>
        line.<br>Two</p><script>no()</script><ol><li>A<ul><li>inner</li></ul></li><li>B</li></ol>
        <table><tr><th>k</th><th>v</th></tr><tr><td>a</td><td>1</td></tr></table><pre>if x:\n    y &lt; 2</pre>"""
    expected = (
        "## Head\n\nOne bold line.\nTwo\n\n1. A\n   - inner\n2. B\n\n| k | v |\n| a | 1 |\n\n```\nif x:\n    y < 2\n```"
    )
    assert html_to_text(html) == expected


def test_deep_nesting_keeps_its_words_up_to_the_limit():
    assert html_to_text("<div>" * 1500 + "deep") == "deep"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("<div>" * 50_000, "nested deeper"), ("x" * (MAX_ARTICLE_LENGTH + 1), "longer")],
    ids=["deep", "long"],
)
def test_an_entry_past_a_limit_is_refused_alone(text, cause):
    feed = parse(rss(item("Bad", text), item("Good")))
    assert [entry.title for entry in feed.entries] == ["Good"]
    assert cause in feed.refused[0]


@pytest.mark.parametrize("seed", range(6))
def test_mangled_feeds_give_clean_entries_or_a_clear_error(seed):
    rng = random.Random(seed)
    originals = [path.read_bytes() for path in sorted((FOLDER / "feeds").iterdir())]
    originals += [ATOM.format("", '<id>1</id><link href="/a"/><content type="xhtml"><div>x</div></content>').encode()]
    originals += [b'{"version": "jsonfeed", "items": [{"id": "1", "title": "t", "url": "/a", "content_text": "x"}]}']
    junk = [
        b"<",
        b"&#",
        b"]]>",
        b"\x00",
        b"\xff\xfe",
        b"<![",
        b"&#xD800;",
        b"<item>",
        b'"',
        b"\x1b[2J",
        b"<!DOCTYPE",
        b"\\ud800",
    ]
    for _ in range(60):
        body = bytearray(rng.choice(originals))
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(body) + 1)
            body[at : at + rng.choice([0, 1, 40, 3000])] = rng.choice(junk)
        try:
            entries = parse(bytes(body)).entries
        except FeedaskError as error:
            assert "\n" not in str(error)
        else:
            assert all(b"\x1b" not in f"{e.title}{e.text}{e.url}{e.authors}".encode() and e.body.cuts for e in entries)


@pytest.mark.parametrize(
    "broken",
    ["<description>two</item>", "<!-- <description>two</description></item>", "<description><![CDATA[two</item>"],
)
def test_one_broken_entry_takes_no_other_with_it(broken):
    feed = parse(rss(item("A", "one"), f"<item><title>B</title>{broken}", item("C", "three"), item("D", "four")))
    assert [(entry.title, entry.text) for entry in feed.entries] == [
        ("A", "one"),
        ("B", "two"),
        ("C", "three"),
        ("D", "four"),
    ]


def test_markup_that_gives_a_number_its_meaning_is_kept():
    html = '<p>10<sup>6</sup> on the 5<sup>th</sup> for <del>$50</del>$30</p><ol start="5"><li>x</li></ol>'
    assert html_to_text(html) == "10^6 on the 5th for ~~$50~~ $30\n\n5. x"


def test_an_ampersand_in_plain_text_is_no_entity():
    assert only(rss(item(text="/x?a=1&region=eu&copy=2"))).text == "/x?a=1&region=eu&copy=2"


@pytest.mark.parametrize(
    ("address", "value", "is_secret"),
    [
        ("?code={}", "600519", False),
        ("?key={}", "python", False),
        ("?token={}", "supersecretword", True),
        ("{}/feed", "abcDEF1234567890abcdef99", True),
    ],
)
def test_only_what_is_a_secret_is_taken_out_of_articles(address, value, is_secret):
    entry = only(
        rss(item(f"About {value}", link=f"https://a.example/{value}/1")), "https://a.example/" + address.format(value)
    )
    assert (value in entry.title, value in entry.url) == (not is_secret, not is_secret)
