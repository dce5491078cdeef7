"""Check a home's settings, store, sources and model, and say how to fix each."""

from collections.abc import Callable
from typing import NamedTuple

from feedask.app.status import source_health, status
from feedask.errors import FeedaskError
from feedask.ingest.fetch.polling import request_for
from feedask.ingest.sources.health import Health
from feedask.ingest.sources.source_list import load_sources
from feedask.messages import Message
from feedask.models.catalog import are_ready, can_run_here
from feedask.settings import Home
from feedask.store.connection import ARTICLES, HISTORY, find_damage


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str


def examine(home: Home) -> list[Finding]:
    checks: list[Callable[[Home], str]] = [_settings, _sources, _store, _semantic, _model]
    findings = []
    for check in checks:
        try:
            findings.append(Finding(check.__name__[1:], True, check(home)))
        except (FeedaskError, OSError) as error:
            findings.append(Finding(check.__name__[1:], False, str(error)))
    return findings


def _settings(home: Home) -> str:
    return Message("doctor_home", path=home.path, zone=home.settings().now().tzname())


def _sources(home: Home) -> str:
    sources = load_sources(home.sources_file)
    if not sources:
        raise FeedaskError(Message("none_listed"))
    for source in sources:
        request_for(source)
    health = source_health(home)
    if broken := [each for each in health if each.state in (Health.FAILING, Health.GONE)]:
        lines = (Message(f"doctor_{each.state}", name=each.label, cause=each.error) for each in broken)
        raise FeedaskError("\n".join(lines))
    quiet = ", ".join(each.label for each in health if each.state is Health.QUIET)
    return Message("doctor_quiet" if quiet else "doctor_listed", count=len(sources), names=quiet)


def _store(home: Home) -> str:
    for path, kind in ((home.database, ARTICLES), (home.history, HISTORY)):
        if damage := find_damage(path, kind):
            raise FeedaskError(Message("store_damaged", path=path, damage=damage))
    if not (count := status(home)["articles"]):
        raise FeedaskError(Message("no_articles"))
    return Message("doctor_store", count=count)


def _semantic(home: Home) -> str:
    if not home.settings().semantic:
        return Message("doctor_semantic_off" if can_run_here() else "no_runtime")
    if not are_ready():
        raise FeedaskError(Message("on_without_models"))
    backlog = status(home)["unembedded"]
    return Message("status_backlog", count=backlog) if backlog else Message("semantic_on")


def _model(home: Home) -> str:
    settings = home.settings()
    if not settings.model:
        return Message("doctor_no_model")
    from feedask.assistant.agent.provider.client import configured_clients
    from feedask.assistant.agent.provider.probe import probe

    said: list[str] = []
    for client in configured_clients(settings):
        said.append(Message("model_calls" if probe(client) else "model_did_not_call", model=client.model))
        if not client.pricing.price:
            said.append(Message("price_unknown"))
    return "\n".join(said)
