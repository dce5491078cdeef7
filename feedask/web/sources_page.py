"""Routes for the sources and their health."""

from starlette.responses import JSONResponse, RedirectResponse, Response

from feedask.app.status import articles_per_day, source_health
from feedask.app.subscriptions import add_source, drop_source
from feedask.ingest.sources.source_list import Source
from feedask.web.site import Visit

CHART_DAYS = 30


def overview(visit: Visit) -> Response:
    days = articles_per_day(visit.home, visit.now, CHART_DAYS)
    health = source_health(visit.home, visit.now.timestamp())
    return visit.page("sources.html", sources=health, days=days, collector=visit.site.collector)


def add(visit: Visit) -> Response:
    add_source(visit.home, visit.text("url"), Source())

    return ingest(visit)


def remove(visit: Visit) -> Response:
    drop_source(visit.home, visit.text("key"), delete_articles=False)
    return RedirectResponse("/sources", 303)


def ingest(visit: Visit) -> Response:
    visit.site.collector.start()
    return RedirectResponse("/" if visit.text("then") == "ask" else "/sources", 303)


def progress(visit: Visit) -> Response:
    return JSONResponse({"running": visit.site.collector.is_running, "progress": visit.site.collector.progress})
