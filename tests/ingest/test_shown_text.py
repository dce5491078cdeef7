"""The stored text is what a reader of the page sees."""

import gzip
import json
import shutil

import pytest

from feedask.errors import FeedaskError
from feedask.ingest.parse.html_text import html_to_text
from feedask.text.sentences import sentences
from tests.ingest.test_parsing import ATOM, only, parse
from tests.support import content, item, rss

LINK = "https://a.example/1"
MEDIA = '<m:content xmlns:m="http://search.yahoo.com/mrss/" url="x.jpg">'
MEDIA += '<m:description type="plain">{}</m:description></m:content>'
SHOWN = {
    "footnote link": (
        '<p>shut in 1901<a href="#note-1">1</a> at last.<sup><a href="/p#x">[2]</a></sup></p>',
        "shut in 1901 at last.",
    ),
    "numbered link": ('<p>See step <a href="#two">2</a>.</p>', "See step 2."),
    "katex": (
        '<p>has <span class="katex"><math><semantics><mn>7</mn><annotation>7</annotation></semantics></math>'
        '<span class="katex-html" aria-hidden="true">7</span></span> rings</p>',
        "has 7 rings",
    ),
    "mathml": (
        "<p><math><msup><mn>2</mn><mn>8</mn></msup></math> or "
        "<math><mfrac><mn>3</mn><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math></p>",
        "2^8 or 3/(a+1)",
    ),
    "subscript": ("<p>H<sub>2</sub>O and 101<sub>2</sub></p>", "H2O and 101_2"),
    "ruby": ("<p><ruby>漢<rp>(</rp><rt>hàn</rt><rp>)</rp></ruby>字</p>", "漢字"),
    "hidden": ('<div style="DISPLAY: none">Peek<b hidden>x</b></div><p>Seen\u200b</p><p hidden>no</p>', "Seen"),
    "line numbers": ('<pre><span class="ln">1</span>a = 1\n<span class="ln">2</span>700</pre>', "```\na = 1\n700\n```"),
    "gutter": ("<table><tr><td><pre>1\n2</pre></td><td><pre>ls\ncd</pre></td></tr></table>", "```\nls\ncd\n```"),
    "a line an element": ("<pre><code>ls</code><code>cd</code></pre>", "```\nls\ncd\n```"),
    "layout table": ("<table><tr><td></td><td>Rents fall.</td></tr></table>", "Rents fall."),
    "spans": (
        '<table><tr><th>A</th><th>B</th></tr><tr><td rowspan="2"><p>x</p></td><td>1</td></tr>'
        "<tr><td>2</td></tr></table>",
        "| A | B |\n| x | 1 |\n| x | 2 |",
    ),
    "quotation": ("<blockquote><p>One.</p><p>Two.</p></blockquote>", "> One.\n\n> Two."),
    "escaped twice": ("&lt;p&gt;A &lt;b&gt;kiln&lt;/b&gt; &amp;amp; co&lt;/p&gt;", "A kiln & co"),
    "a picture alone": ('<img alt="A walrus" title="It sings">', "A walrus\n\nIt sings"),
    "plain text": (
        "Use vector<int> if a <b\n    and mail <ann@a.example>",
        "Use vector<int> if a <b\n    and mail <ann@a.example>",
    ),
    "many empty elements": ("<p>Map</p><svg>" + "<circle/>" * 2100 + "</svg>", "Map"),
}


@pytest.mark.parametrize("name", SHOWN)
def test_html(name):
    assert html_to_text(SHOWN[name][0]) == SHOWN[name][1]


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("New in <select> lists", "New in <select> lists"),
        ("A <em>big</em> day<br/>out", "A big day out"),
        ("A &amp; B", "A & B"),
    ],
)
def test_titles(title, shown):
    assert only(rss(item(title))).title == shown


def test_a_caption_is_the_text_only_where_there_is_no_other():
    caption = MEDIA.format("A long caption under a photograph of the bridge.")
    assert only(rss(item(text="It opens.", extra=caption))).text == "It opens."
    assert only(rss(item(extra=caption))).text.startswith("A long caption")


def test_every_author_and_category_is_kept_and_found(shelf):
    credits = "".join(
        f'<dc:creator xmlns:dc="http://purl.org/dc/elements/1.1/">{name}</dc:creator>' for name in ("Ann Lee", "Bo Yin")
    )
    shelf.put(a=[item("Tides", "Power.", extra=f"{credits}<category>Renewables</category>")])
    assert [shelf.search(word)[0]["authors"] for word in ("Ann", "Yin", "renewable")] == [["Ann Lee", "Bo Yin"]] * 3
    assert only(
        ATOM.format("", "<title>T</title>").replace("<entry>", "<author><name>Cy</name></author><entry>")
    ).authors == ["Cy"]


@pytest.mark.parametrize(
    ("words", "is_teaser"),
    [("To see it in full, click here", True), ("Continue reading", True), ("★", False), ("Comments", False)],
)
def test_a_closing_link_to_the_rest_marks_a_teaser(words, is_teaser):
    assert (
        only(rss(item(link=LINK, extra=content(f'<p>{"Words. " * 400}</p><p><a href="/1">{words}</a></p>')))).teaser
        == is_teaser
    )


def test_a_relative_permalink_is_resolved_against_the_feeds_own_link():
    assert (
        only(rss("<link>https://b.example/blog</link>", item(guid="/blog/one")), url="").url
        == "https://b.example/blog/one"
    )


def test_a_row_of_a_long_table_is_found_and_shown_with_its_header(shelf):
    rows = "".join(f"<tr><td>Model {n}</td><td>{n + 200}</td></tr>" for n in range(150))
    shelf.put(
        a=[
            item(
                "Lamps",
                f"<table><tr><th>Lamp</th><th>Burn time</th></tr>{rows}<tr><td>Vesper</td><td>171</td></tr></table>",
            )
        ]
    )
    assert shelf.search("Vesper burn time")[0]["text"].startswith("| Lamp | Burn time |\n")
    assert (
        shelf.ask("What is the burn time of the Vesper lamp?").answer
        == "| Lamp | Burn time |\n| --- | --- |\n| Vesper | 171 [1] |"
    )


def test_json_is_utf_8_whatever_it_mentions():
    feed = {"version": "jsonfeed", "items": [{"id": "1", "content_text": "网页 <meta charset='gb2312'>"}]}
    assert only(json.dumps(feed, ensure_ascii=False)).text.startswith("网页")


def test_entities_that_would_blow_up_are_refused():
    with pytest.raises(FeedaskError, match="entities"):
        parse(f'<!DOCTYPE rss [<!ENTITY a "{"x" * 50_000}">]><rss version="2.0"><channel><title>{"&a;" * 20_000}')


def test_a_long_run_of_dots_is_one_sentence():
    assert len(sentences("." * 500_000 + "x")) == 1


def test_gzip_of_several_members_is_read_whole_and_a_cut_one_is_refused(shelf, server):
    feed, headers = rss(item("One"), item("Two")), {"content-encoding": "gzip"}
    server.routes["*"] = (200, headers, gzip.compress(feed)[:-30])
    assert "cut off" in shelf.list({"url": server.url}).ingest().sources[0].error
    server.routes["*"] = (200, headers, gzip.compress(feed[:120]) + gzip.compress(feed[120:]))
    assert shelf.ingest().new == 2


NOTES = {
    "2026-03-01 Walk.md": "Saw a heron.",
    "clip.md": "---\ncreated: 2026-03-02\n---\nBought seeds.",
    "Shed/Mower.md": "---\naliases:\n  - Old Green\ntags: [garden]\ndescription: Petrol\n---\n# Blades\nSharpened.",
    "Pump.md": "Fixed by [[People/Ace Ltd|Ace]]. ^ab12\n\n![[bill.png]]\n\n%% secret\n```\nAAAA\n```\n%%\n"
    "Keep ==dry==, as Vec<Pump> and `[[x]]` say.",
    "Rules.md": "---\nTodo: ring the roofer\n\nThe gutter leaks.\n\n---\nPaid.",
    "Charset.md": '网页编码 `<meta charset="gb2312">`',
}


def test_notes(shelf, monkeypatch, tmp_path):
    monkeypatch.setenv("FEEDASK_TIMEZONE", "America/Chicago")
    for name, text in NOTES.items():
        (shelf.path / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (shelf.path / "notes" / name).write_text(text)
    (tmp_path / "away").mkdir()
    (tmp_path / "away/Far.md").write_text("Linked.")
    (shelf.path / "notes/link").symlink_to(tmp_path / "away")
    (shelf.path / "notes/loop").symlink_to(shelf.path / "notes")
    assert shelf.list({"path": "notes"}).ingest().new == 7
    assert [shelf.search(word)[0]["published_at"] for word in ("heron", "seeds")] == [
        "2026-03-01T06:00:00+00:00",
        "2026-03-02T06:00:00+00:00",
    ]
    assert {shelf.search(words)[0]["title"] for words in ("Old Green", "garden", "petrol", "shed", "mower")} == {
        "Blades"
    }
    assert shelf.search("Ace")[0]["text"] == "Fixed by Ace.\n\nKeep dry, as Vec<Pump> and [[x]] say."
    assert all(shelf.search(word) for word in ("gutter", "网页编码", "linked"))
    shutil.rmtree(tmp_path / "away")
    assert ("link to nothing" in shelf.ingest().sources[0].warnings[0], len(shelf.articles())) == (True, 7)


def test_a_non_joiner_stays_only_inside_a_word():
    assert html_to_text("<p>می\u200cخواهم \u200c\u200c</p>") == "می\u200cخواهم"
