import random

import pytest

from feedask.ingest.parse.feeds import Origin, parse_feed
from feedask.ingest.parse.slices import SLICE_BYTES, slice_feed
from tests.support import NOW, SHARED, item, needs_shared, rss

ORIGIN = Origin(int(NOW.timestamp()))
ODDITIES = [
    "<item><description><![CDATA[A feed has </item><item> in it.]]></description></item>",
    "<!-- </item><item> -->",
    "<link>https://elsewhere.example/</link>",
    "<item><title>Fish & chips</title></item>",
    "<item></item>",
    "<item/>",
]


def sliced(body, size):
    slices = slice_feed(body, size)
    return slices and slices.join([parse_feed(each, ORIGIN) for each in slices.bodies])


def entries(count):
    """English ones decide the language, and with it the zone of the Chinese ones' dates."""
    return [
        item(f"Post {n}", "Tram news. " if n < 20 else "电车新闻。" * 20, f"/{n}", date="2026-03-01 09:00")
        for n in range(count)
    ]


def test_slices_give_the_entries_of_the_whole():
    body = rss(*entries(200))
    assert len(slice_feed(body, 9000).bodies) > 5
    assert sliced(body, 9000) == parse_feed(body, ORIGIN)


@pytest.mark.parametrize("seed", range(40))
def test_an_odd_feed_is_sliced_exactly_or_not_at_all(seed):
    rng, items = random.Random(seed), entries(90)
    for oddity in rng.choices(ODDITIES, k=rng.randint(1, 2)):
        items.insert(rng.randrange(len(items) + 1), oddity)
    body = rss(*items)
    assert sliced(body, rng.randint(6000, 9000)) in (None, parse_feed(body, ORIGIN))


@needs_shared
def test_real_feeds_are_sliced_exactly():
    bodies = [path.read_bytes() for path in (SHARED / "feeds/real").iterdir()]
    longer = [
        body.replace(b"</channel>", body[body.find(b"<item") : body.rfind(b"</item>") + 7] * 9 + b"</channel>")
        for body in bodies
        if len(body) < 60_000
    ]
    pairs = [(feed, body) for body in longer if (feed := sliced(body, len(body) // 2))]
    assert len(pairs) > 5
    assert all(feed == parse_feed(body, ORIGIN) for feed, body in pairs)


@pytest.mark.parametrize("last", ["<item><title>Last</title></item>", "<item><title>Fish & chips</title></item>"])
def test_a_long_feed_is_stored_whole_and_in_order(shelf, last):
    padding = f"<filler>{'x' * (SLICE_BYTES // 100)}</filler>"
    report = shelf.put(long=[*(item(f"Post {n}", f"Text {n}", extra=padding) for n in range(210)), last])
    assert (report.new, report.sources[0].entries) == (211, 211)
    assert shelf.texts()[:210] == [f"Text {n}" for n in range(210)]


def test_a_refused_entry_keeps_its_number():
    body = rss(*entries(60), item("Deep", "<div>" * 2500 + "</div>"), *entries(600))
    assert parse_feed(body, ORIGIN).refused
    assert slice_feed(body, 9000)
    assert sliced(body, 9000) is None
