import os
import shutil
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


class Address(str):
    """As `serve` prints it, with the key."""

    def __add__(self, path):
        return self.partition("/?")[0] + path

    def client(self):
        client = httpx.Client(base_url=self + "", timeout=60)
        client.get(self)
        return client


@pytest.fixture
def serve():
    """Start `feedask serve` on the test's home, and give its address."""
    processes = []

    def start(**settings):
        environment = os.environ | {f"FEEDASK_{key.upper()}": value for key, value in settings.items()}
        processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "feedask", "serve", "--port", "0", "--no-browser"],
                stdout=subprocess.PIPE,
                text=True,
                env=environment,
            )
        )
        return Address(next(word for word in processes[-1].stdout.readline().split() if word.startswith("http")))

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test on any script error, policy violation or request to another host."""
    context = browser.new_context(locale="en-GB")
    page, problems = context.new_page(), []
    page.on("pageerror", problems.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or problems.append(request.url))
    yield page
    context.close()
    assert problems == []
