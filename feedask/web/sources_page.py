"""Routes for the sources and their health."""

import re
from collections.abc import Sequence
from pathlib import Path

from starlette.responses import JSONResponse, RedirectResponse, Response

from feedask.app import collecting, semantic, subscriptions
from feedask.app.status import articles_per_day, source_health
from feedask.errors import UsageError
from feedask.ingest.run import Polled
from feedask.ingest.sources.source_list import Source, load_sources
from feedask.messages import Message
from feedask.models.catalog import are_ready, can_run_here
from feedask.progress import Progress
from feedask.web import ask_page
from feedask.web.site import Visit

CHART_DAYS = 30
MOST_NAMED = 8


def overview(visit: Visit) -> Response:
    listed = load_sources(visit.home.sources_file) if visit.home.sources_file.exists() else []
    return visit.page(
        "sources.html",
        sources=source_health(visit.home, visit.now.timestamp()),
        days=articles_per_day(visit.home, visit.now, CHART_DAYS),
        restorable=subscriptions.restorable(visit.home),
        paths={source.key for source in listed if source.path},
        is_semantic=visit.desk.settings.semantic and are_ready(),
        can_be_semantic=can_run_here() and not visit.site.today,
        size_notice=semantic.size_notice(),
    )


def where_it_was_typed(visit: Visit) -> Response:
    return ask_page.start(visit) if visit.text("then") == "ask" else overview(visit)


def _back(visit: Visit) -> Response:
    return RedirectResponse("/" if visit.text("then") == "ask" else "/sources", 303)


def add(visit: Visit) -> Response:
    source, found = subscriptions.add_source(visit.home, visit.text("url"), Source())
    said = [Message("page_added", name=source.name), *(Message("also_offered", url=url) for url in found.others)]
    _start_ingest(visit, said)
    if visit.text("backfill"):
        _start_backfill(visit, source.key)
    return _back(visit)


def import_list(visit: Visit) -> Response:
    if not visit.upload:
        raise UsageError(Message("choose_a_file"))
    report = subscriptions.import_opml(visit.home, Path("OPML"), visit.upload)
    _start_ingest(
        visit,
        [
            Message("imported", **report),
            *(Message("skipped_line", line=line) for line in report["skipped"][:MOST_NAMED]),
        ],
    )
    return _back(visit)


def export(visit: Visit) -> Response:
    opml, notes = subscriptions.export_opml(visit.home, with_secrets=False)
    visit.site.jobs.results = [
        Message("page_held_back", name=str(note.values["name"])) for note in notes if isinstance(note, Message)
    ]
    return Response(
        opml, media_type="text/x-opml", headers={"content-disposition": 'attachment; filename="feedask.opml"'}
    )


def change(visit: Visit) -> Response:
    tags, address = re.split("[,，]", visit.text("tags")), visit.text("address")
    subscriptions.edit_source(visit.home, visit.text("key"), visit.text("name"), tags, address)
    return ingest(visit) if address else _back(visit)


def remove(visit: Visit) -> Response:
    subscriptions.drop_source(visit.home, visit.text("key"), delete_articles=False)
    return _back(visit)


def restore(visit: Visit) -> Response:
    subscriptions.restore_source(visit.home, visit.text("key"))
    return ingest(visit)


def ingest(visit: Visit) -> Response:
    _start_ingest(visit, [])
    return _back(visit)


def backfill(visit: Visit) -> Response:
    _start_backfill(visit, visit.text("key"))
    return _back(visit)


def semantic_on(visit: Visit) -> Response:
    def job(progress: Progress) -> list[str]:
        semantic.turn_semantic_on(visit.home, progress)
        semantic.warm_up(visit.home.settings())
        return [Message("semantic_on")]

    visit.site.jobs.start("semantic", job)
    return _back(visit)


def progress(visit: Visit) -> Response:
    return JSONResponse({"running": visit.site.jobs.is_running, "progress": visit.site.jobs.progress})


def _start_ingest(visit: Visit, said: Sequence[str]) -> None:
    def job(progress: Progress) -> list[str]:
        report = collecting.ingest(visit.home, progress=progress, try_failing=True)
        troubled = [
            Message(
                "skipped_source" if each.status is Polled.SKIPPED else "failed_source", name=each.name, cause=each.error
            )
            for each in report.sources
            if each.error
        ]
        skipped = sum(each.status is Polled.SKIPPED for each in report.sources)
        return [*said, Message("ingested", skipped=skipped, **vars(report)), *troubled[:MOST_NAMED]]

    visit.site.jobs.start("ingest", job)


def _start_backfill(visit: Visit, key: str) -> None:
    def job(progress: Progress) -> list[str]:
        return [
            Message(f"backfill_{each.status}", **vars(each))
            for each in collecting.backfill(visit.home, key, progress=progress)
        ]

    visit.site.jobs.start(f"backfill {key}", job)
