import json

from playwright.sync_api import expect

from feedask.app.desk import Desk
from feedask.app.samples import FOLDER
from tests.assistant.scripts import QUESTION
from tests.support import drip, says, wait_until
from tests.web.steps import ask

HOSTILE = '<script>window.hit=1</script><img src="/x" onerror="window.hit=1">\x1b[2J'


def test_from_an_empty_home_to_an_answer_its_source_a_follow_up_and_feedback(page, serve, server, shelf):
    server.routes |= {
        "/": b'<html><link rel="alternate" type="application/rss+xml" href="/f">',
        "/f": (FOLDER / "feeds/gadgets.xml").read_bytes(),
    }
    page.goto(serve(full_text_seconds="0"))
    page.get_by_label("Address of a site or feed").fill(server.url)
    page.keyboard.press("Enter")
    expect(page.get_by_text("7 articles stored")).to_be_visible(timeout=20_000)

    ask(page, "How long did the Limpet lock resist a grinder?").locator("a.mark").first.click()
    expect(page.locator("mark")).to_have_text(
        "The Limpet bike lock resisted an angle grinder for 14 minutes in our workshop."
    )
    expect(page.get_by_role("link", name="Read the original")).to_have_attribute(
        "href", "https://gadgets.example/bike-lock"
    )

    page.go_back()
    turn = ask(page, "What does it cost?")
    expect(turn.locator(".understood")).to_contain_text("Limpet")
    expect(turn.locator(".claims")).to_contain_text("89 crowns")

    turn.get_by_role("button", name="Incomplete").click()
    turn.get_by_label("The right answer").fill("89 crowns")
    page.keyboard.press("Enter")
    expect(turn.get_by_text("Saved. It is under History")).to_be_visible()
    assert Desk(shelf.home).feedback_report()["reasons"] == {"incomplete": 1}

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Nothing here yet.")).to_be_visible()
    page.get_by_role("navigation").get_by_text("Sources").click()
    page.get_by_label("Change Gizmo Almanac").click()
    page.get_by_role("button", name="Remove Gizmo Almanac").click()
    expect(page.locator(".state")).to_have_text("removed")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_label("Change Gizmo Almanac")).to_be_visible(timeout=20_000)


def test_progress_is_live_and_stop_ends_the_spending(page, serve, samples, model):
    page.goto(serve(**model.script(drip)))
    page.get_by_label("Your question").fill(QUESTION)
    page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_contain_text("Asking the model", timeout=20_000)
    wait_until(lambda: model.seen)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".unfinished_label")).to_contain_text("you stopped it")
    wait_until(lambda: getattr(model, "hung_up", False))
    assert len(model.seen) == 1


def test_feed_and_model_text_stay_text(page, serve, shelf, model):
    entry = {
        "id": "1",
        "title": f"Otters {HOSTILE}",
        "content_text": f"Otters swim fast. {HOSTILE}",
        "url": "javascript:window.hit=1",
    }
    shelf.put(a=json.dumps({"version": "jsonfeed", "items": [entry]}).encode())
    address = serve(**model.script(says(f"Otters swim fast. [p1] {HOSTILE} https://evil.example/")))
    page.goto(address)
    expect(ask(page, f"Do otters swim? {HOSTILE}").locator(".unverified")).to_contain_text("<script>")
    for path in ("/c/1", "/article/1", "/browse", f"/browse?q=otters{HOSTILE}", "/history"):
        page.goto(address + path)
        expect(page.locator("main")).to_contain_text("<script>window.hit=1</script>")
        assert page.locator("main script, main img, a[href^=javascript], a[href*=evil]").count() == 0
        assert "\x1b" not in page.content()


def test_chinese_on_a_phone_in_the_dark(page, serve, samples):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(address := serve())
    ask(page, "How much did the Gullwing Bridge repair cost?")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("button", name="有用")).to_be_visible()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(24, 26, 26)"
    for path in ("/", "/c/1", "/browse", "/digest?since=2026-03-01", "/history", "/sources", "/article/1", "/golden"):
        assert page.goto(address + path).ok
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
