"""The jobs of the first ten minutes and of each morning, in a real browser."""

import time
from email.utils import formatdate
from pathlib import Path

from playwright.sync_api import expect

from tests.assistant.scripts import QUESTION
from tests.support import SHARED, content, drip, item, needs_shared, rss, wait_until
from tests.web.steps import ask

SLOW = 20_000


def ingest_now(page):
    page.get_by_role("navigation").get_by_text("Sources").click()
    page.get_by_role("button", name="Ingest now").click()


def test_only_the_key_lets_anyone_in_and_it_outlasts_a_restart(page, serve, samples):
    address = serve()
    assert [page.goto(address + path).status for path in ("/", "/?key=guess", "/article/1")] == [403] * 3
    page.goto(address)
    assert "key" not in page.url
    assert page.goto(serve() + "/article/1").ok


def test_adding_a_feed_with_its_older_entries(page, serve, server, shelf):
    older = '<atom:link xmlns:atom="http://www.w3.org/2005/Atom" rel="next" href="/older"/>'
    server.routes |= {"/feed": rss(older, item("New", "Otters swim.")), "/older": rss(item("Old", "Herons wade."))}
    page.goto(serve(full_text_seconds="0"))
    page.get_by_label("Also fetch its older entries").check()
    page.get_by_label("Address of a site or feed").fill(f"{server.url}/feed")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 articles stored")).to_be_visible(timeout=SLOW)


def test_a_watched_refusal_opens_the_digest_once_it_is_answered(page, serve, samples):
    page.goto(serve())
    turn = ask(page, "Who won the Drumlow chess championship?")
    turn.get_by_role("button", name="Watch for news on this").click()
    expect(turn.locator("output").first).not_to_be_empty()
    samples.now = time.time()
    news = "Ines Varga won the Drumlow chess championship on Sunday."
    samples.put(chess=[item("Chess", news, "https://chess.example/1", date=formatdate())])
    page.get_by_role("link", name="Digest").click()
    expect(page.locator("#digest")).to_contain_text("Who won the Drumlow chess championship?")
    expect(page.locator("#digest")).to_contain_text(news)


def test_the_digests_model_button_can_be_stopped_and_cannot_run_twice(page, serve, samples, model):
    page.goto(address := serve(**model.script(drip)))
    page.goto(address + "/digest?since=2026-03-01")
    page.get_by_role("button", name="Summarise with the model").dblclick()
    wait_until(lambda: model.seen)
    page.get_by_role("button", name="Stop").click()
    wait_until(lambda: getattr(model, "hung_up", False))
    assert len(model.seen) == 1


def test_browse_has_one_row_for_each_article_a_total_and_pages_to_the_end(page, serve, shelf):
    shelf.put(
        a=[item(f"Diary {n}", f"<p>Otter number {n} swam.</p>" * 60, f"https://a.example/{n}") for n in range(230)]
    )
    page.goto(address := serve())
    page.goto(address + "/browse?q=otter")
    expect(page.get_by_text("Articles that fit: 230")).to_be_visible()
    titles = page.locator(".headline").all_inner_texts()
    while page.locator("a[rel=next]").count():
        page.goto(address + "/browse" + page.locator("a[rel=next]").get_attribute("href"))
        titles += page.locator(".headline").all_inner_texts()
    assert (len(titles), len(set(titles))) == (230, 230)
    page.locator(".headline").first.click()
    expect(page.locator(".prose mark").first).to_have_text("Otter")


def test_an_article_keeps_its_structure_and_a_teaser_says_where_it_stops(page, serve, shelf):
    body = "<ul><li>One</li></ul><table><tr><th>A</th><th>B</th></tr><tr><td>1</td><td>2</td></tr></table>"
    body += "<blockquote>Said so.</blockquote><pre>x = 1\ny = 2</pre>"
    shelf.put(a=[item("Whole", extra=content(body)), item("Cut", "It began when the […]", "https://a.example/cut")])
    page.goto(address := serve())
    ids = {article.title: article.id for article in shelf.articles()}
    page.goto(address + f"/article/{ids['Whole']}")
    assert [page.locator(f".prose {tag}").count() for tag in ("li", "td", "blockquote", "pre")] == [1, 2, 1, 1]
    page.goto(address + f"/article/{ids['Cut']}")
    expect(page.get_by_role("link", name="Read the rest")).to_have_attribute("href", "https://a.example/cut")


@needs_shared
def test_real_feeds_can_be_browsed_and_read(page, serve, shelf):
    feeds = sorted((SHARED / "feeds/real").glob("*.xml"), key=lambda path: path.stat().st_size)[:12]
    shelf.list(*({"path": str(path)} for path in feeds)).ingest()
    page.goto(serve())
    page.get_by_role("link", name="Browse").click()
    expect(page.get_by_text(f"Articles that fit: {len(shelf.articles())}")).to_be_visible()
    page.locator(".headline").first.click()
    expect(page.locator("h1")).not_to_be_empty()


def test_a_citation_of_a_deleted_article_shows_its_saved_quote(page, serve, shelf, cli):
    shelf.put(a=[item("Otters", "The otter census counted 91 otters."), item("Rain", "It rained.")])
    page.goto(serve())
    mark = ask(page, "How many otters did the census count?").locator("a.mark").first
    cli("remove", "a", "--delete-articles")
    mark.click()
    expect(page.locator("mark")).to_have_text("The otter census counted 91 otters.")


def test_sources_are_imported_renamed_retried_and_exported(page, serve, server, shelf, tmp_path):
    (opml := tmp_path / "list.opml").write_text(
        f'<opml><body><outline text="Pond" xmlUrl="{server.url}/f"/></body></opml>'
    )
    page.goto(address := serve(full_text_seconds="0"))
    page.goto(address + "/sources")
    page.get_by_text("Import a list").click()
    page.get_by_label("OPML file").set_input_files(opml)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("small.bad")).to_contain_text("404", timeout=SLOW)
    server.routes["/f"] = rss(item("Otters", "Otters swim."))
    ingest_now(page)
    expect(page.locator(".item")).to_contain_text("1 article", timeout=SLOW)
    page.get_by_label("Change Pond").click()
    page.get_by_label("Name").fill("River")
    page.get_by_label("Tags").fill("nature")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".item")).to_contain_text("nature", timeout=SLOW)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export OPML").click()
    assert "River" in Path(download.value.path()).read_text()
    assert [article.source for article in shelf.articles()] == ["River"]


def test_a_mistake_stays_on_its_page_with_what_was_typed(page, serve, samples, server):
    page.goto(address := serve())
    page.goto(address + "/browse?q=tram&since=2026-03-10&until=2026-03-01")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_value("tram")
    page.goto(address + "/sources")
    page.get_by_label("Address of a site or feed").fill(f"{server.url}/nothing")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("404", timeout=SLOW)
    expect(page.get_by_label("Address of a site or feed")).to_have_value(f"{server.url}/nothing")
    page.goto(address + "/c/999")
    expect(page.get_by_label("Your question")).to_be_visible()


def test_history_leads_to_a_wrong_answer_and_its_golden_question_can_be_changed(page, serve, samples):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address := serve())
    ask(page, "Who was elected mayor of Quillhaven?")
    page.goto(address + "/")
    turn = ask(page, QUESTION)
    turn.get_by_role("button", name="Incomplete").click()
    turn.get_by_role("button", name="Save as a golden question").click()
    expect(turn.locator(".golden output")).not_to_be_empty()
    assert not (samples.path / "golden.jsonl").exists() or QUESTION not in (samples.path / "golden.jsonl").read_text()
    turn.get_by_label("The right answer").fill("4 May")
    page.keyboard.press("Enter")
    expect(turn.get_by_text("Saved. It is under History")).to_be_visible()
    for query, count in (("", 2), ("q=mayor", 1), ("wrong=on", 1)):
        page.goto(address + f"/history?{query}")
        expect(page.get_by_role("button", name="Delete")).to_have_count(count)
    page.get_by_role("link", name="Golden questions").click()
    row = page.locator(".item").last
    row.get_by_text("Change").click()
    row.get_by_label("Right answers").fill("4 May 2026")
    row.get_by_role("button", name="Save").click()
    expect(row.locator("small")).to_have_text("4 May 2026")
