from playwright.sync_api import expect


def ask(page, question):
    turns = page.locator(".turn").count()
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".turn")).to_have_count(turns + 1, timeout=20_000)
    return page.locator(".turn").last
