"""Time every command, page and MCP tool on a large store, and the limits that must hold beside it.

python -m bench.scale FEEDS_FOLDER QUESTIONS... [--semantic]

With --semantic, the store gets random vectors, which cost the same time as real ones.
"""

import asyncio
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import httpx
import numpy as np
from mcp import Client, StdioServerParameters

from bench.harness import FEEDASK, list_sources, mixed_questions, serve, serve_folder, timed
from feedask.assistant.search.tools import open_tools
from feedask.models.catalog import EMBEDDER
from feedask.models.vector_index import save_signs, windows_of
from feedask.settings import Home
from feedask.store import vectors
from feedask.store.library import Library
from feedask.store.store_writer import open_writer
from feedask.text.terms import language_of

QUESTION = "Why did the Federal Reserve raise interest rates?"
REQUESTS = [
    "that article about a hacker who stole a crypto wallet",
    "list the articles from Feed 3",
    "how many articles are about climate change",
    "summarise the article on electric car batteries",
    "timeline of the OpenAI board",
    "what do Feed 3 and Feed 4 say about inflation?",
    "这周有什么关于芯片的新闻",
]


def report(job: str, figure: str) -> None:
    print(f"{job:<52}{figure}", flush=True)


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def feed_of(name: str, texts: list[str]) -> bytes:
    items = (
        f"<item><title>{name} {n}</title><guid>{name}{n}</guid><description>{t}</description></item>"
        for n, t in enumerate(texts)
    )
    return f'<rss version="2.0"><channel><title>{name}</title>{"".join(items)}</channel></rss>'.encode()


def ingest_only(home: Path, body: bytes) -> float:
    list_sources(home, [serve(lambda _: body)])
    return timed([FEEDASK, "--home", home, "ingest"]).seconds


def time_commands(home: Path, week: str) -> None:
    commands = [
        ["search", QUESTION],
        ["ask", QUESTION],
        ["ask", "美联储为什么加息？"],
        ["recent"],
        ["read", "1"],
        ["status"],
        ["history"],
        ["trace"],
        ["watch", QUESTION],
        ["doctor"],
        ["export"],
    ]
    for command in [
        *commands,
        *(["ask", request] for request in REQUESTS),
        ["digest", "--since", week],
        ["recent", "--source", "Feed 3"],
        ["search", QUESTION, "--since", "2020"],
    ]:
        runs = [timed([FEEDASK, "--home", home, *command]).seconds for _ in range(5)]
        report("cold: " + " ".join(command)[:44], f"{median(runs):.3f} s")


def time_searches(home: Home, questions: list[str]) -> None:
    def search(question: str) -> None:
        with open_tools(home.database, home.settings(), home.settings().now()) as tools:
            tools.search(question, 10)

    search(QUESTION)
    for language in ("en", "zh"):
        times = [seconds_for(lambda q=q: search(q)) for q in questions if language_of(q) == language]  # type: ignore[misc]
        report(f"warm search, {language}", f"median {median(times):.3f} s, p95 {quantiles(times, n=20)[-1]:.3f} s")


def time_pages(home: Path, week: str) -> None:
    with subprocess.Popen(
        [FEEDASK, "--home", home, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout
        address = re.findall(r"http\S+", server.stdout.readline())[0]
        with httpx.Client(base_url=address.partition("?")[0], timeout=60) as client:
            client.get(address)  # For its key.
            for path in (
                "/",
                "/c/1",
                "/browse",
                f"/browse?q={QUESTION}",
                "/article/1",
                f"/digest?since={week}",
                "/history",
                "/sources",
            ):
                runs = [seconds_for(lambda path=path: client.get(path).raise_for_status()) for _ in range(5)]  # type: ignore[misc]
                report(f"page: {path[:44]}", f"{median(runs):.3f} s")
        server.terminate()


async def time_mcp(home: Path) -> None:
    calls: list[tuple[str, dict[str, Any]]] = [
        ("search", {"query": QUESTION}),
        ("search", {"query": "interest rates", "titles_only": True, "limit": 50}),
        ("recent", {"source": "Feed 3", "limit": 50}),
        ("read", {"article_id": 1}),
        *(("ask", {"question": each}) for each in [QUESTION, *REQUESTS]),
    ]
    started = time.perf_counter()
    async with Client(StdioServerParameters(command=FEEDASK, args=["--home", str(home), "mcp"])) as client:
        await client.list_tools()
        report("mcp: start", f"{time.perf_counter() - started:.3f} s")
        for name, arguments in calls:
            runs = []
            for _ in range(5):
                started = time.perf_counter()
                if (await client.call_tool(name, arguments)).is_error:
                    raise SystemExit(f"{name} failed")
                runs.append(time.perf_counter() - started)
            report(f"mcp: {name} {next(iter(arguments.values()))}"[:50], f"{median(runs):.3f} s")


def time_semantic(home: Home, questions: list[str]) -> None:
    rng = np.random.default_rng(0)
    with open_writer(home.database) as writer:
        library = writer.view()
        backlog = vectors.unembedded(library, EMBEDDER.name)
        for start in range(0, len(backlog), 5000):
            passages = library.passages(backlog[start : start + 5000])
            with writer.transaction():
                vectors.save_vectors(
                    writer,
                    EMBEDDER.name,
                    ((p.id, rng.integers(-35, 35, 384 * len(windows_of(p)), np.int8).tobytes()) for p in passages),
                )
        save_signs(writer)
    home.save_settings(semantic=True)
    colds = [timed([FEEDASK, "--home", home.path, "ask", QUESTION]).seconds for _ in range(3)]
    report("cold semantic ask", f"{median(colds):.2f} s")
    ask_many = [FEEDASK, "--home", home.path, "ask", "-", "--json"]
    for line in timed(ask_many, "\n".join([QUESTION, *REQUESTS])).output.splitlines()[1:]:
        answer = json.loads(line)
        report(f"warm semantic {answer['kind']}", f"{answer['usage']['seconds']:.2f} s")
    run = timed(ask_many, "\n".join(questions[:45]))
    times = [json.loads(line)["usage"]["seconds"] for line in run.output.splitlines()[1:]]
    report(
        "warm semantic ask",
        f"median {median(times):.2f} s, p95 {quantiles(times, n=20)[-1]:.2f} s, {run.megabytes:.0f} MB",
    )


def time_odd_inputs(scratch: Path, texts: list[str]) -> None:
    long_feed = feed_of("long", (texts * 25)[: 25_000_000 * len(texts) // len("".join(texts).encode())])
    report(f"ingest one {len(long_feed) / 1e6:.0f} MB feed", f"{ingest_only(scratch / 'feed', long_feed):.2f} s")
    article = "\n".join(texts).encode()[:2_000_000].decode(errors="ignore")
    report("ingest one 2 MB article", f"{ingest_only(scratch / 'article', feed_of('one', [article])):.2f} s")
    report(
        "cold ask of that article", f"{timed([FEEDASK, '--home', scratch / 'article', 'ask', QUESTION]).seconds:.2f} s"
    )
    hosts = [serve(lambda name: feed_of(name, texts[int(name) : int(name) + 2]), delay=0.2) for _ in range(50)]
    list_sources(scratch / "many", (f"{hosts[n % 50]}/{n}" for n in range(500)))
    report(
        "poll 500 feeds on 50 hosts, 200 ms each",
        f"{timed([FEEDASK, '--home', scratch / 'many', 'ingest']).seconds:.2f} s",
    )


def main(feeds: str, *arguments: str) -> None:
    questions = mixed_questions((each for each in arguments if each != "--semantic"), 300)
    with tempfile.TemporaryDirectory() as folder:
        scratch, home = Path(folder), Home(Path(folder, "home"))
        list_sources(home.path, serve_folder(Path(feeds)))
        first = timed([FEEDASK, "--home", home.path, "ingest", "--json"])
        report(
            f"first ingest of {json.loads(first.output)['new']:,} articles",
            f"{first.seconds:.1f} s, {first.megabytes:.0f} MB",
        )
        with Library.open(home.database) as library:
            size = sum(len(library.text_of(article.id).encode()) for article in library.all_articles())
            texts = [re.sub("[<&]", " ", library.text_of(n)) for n in range(1, 2001)]
            week = time.strftime("%Y-%m-%d", time.gmtime(max(library.publish_times(0)) - 7 * 86_400))
        report("database ÷ text", f"{home.database.stat().st_size / size:.2f}")
        time_commands(home.path, week)
        time_searches(home, questions)
        time_pages(home.path, week)
        asyncio.run(time_mcp(home.path))
        listed, fresh = home.sources_file.read_bytes(), feed_of("fresh", [f"Lately: {text}" for text in texts[::20]])
        report(
            "ingest 100 articles: here, into an empty store",
            f"{ingest_only(home.path, fresh):.2f} s, {ingest_only(scratch / 'empty', fresh):.2f} s",
        )
        home.sources_file.write_bytes(listed)
        if "--semantic" in arguments:
            time_semantic(home, questions)
        shutil.rmtree(home.path)
        time_odd_inputs(scratch, texts)


if __name__ == "__main__":
    main(*sys.argv[1:])
