"""Check a home's settings, store, sources and model, and say how to fix each."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from feedask.app.status import source_health, status
from feedask.errors import FeedaskError
from feedask.ingest.fetch.polling import request_for
from feedask.ingest.sources.source_list import load_sources
from feedask.messages import Message
from feedask.models.catalog import are_ready
from feedask.settings import Home
from feedask.store.connection import ARTICLES, HISTORY, find_damage

PROBE_TOKENS, PROBE_SECONDS = 16, 30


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
    return f"home is {home.path}; time zone {home.settings().zone if home.settings().timezone else 'of the system'}"


def _sources(home: Home) -> str:
    sources = load_sources(home.sources_file)
    if not sources:
        raise FeedaskError(Message("none_listed"))
    for source in sources:
        request_for(source)
    advice = {
        "failing": "check its address, then run `feedask ingest --force`",
        "gone": "run `feedask remove`, and add its new address",
    }
    health = source_health(home)
    if broken := [f"{each.name}: {each.error}; {advice[each.state]}" for each in health if each.state in advice]:
        raise FeedaskError("\n".join(broken))
    quiet = ", ".join(each.name for each in health if each.state == "quiet")
    return f"{len(sources)} listed" + f"; these have gone quiet, and may have moved: {quiet}" * bool(quiet)


def _store(home: Home) -> str:
    for path, kind in ((home.database, ARTICLES), (home.history, HISTORY)):
        if damage := find_damage(path, kind):
            raise FeedaskError(Message("store_damaged", path=path, damage=damage))
    if not (count := status(home)["articles"]):
        raise FeedaskError(Message("no_articles"))
    return f"{count:,} articles, and the files are sound"


def _semantic(home: Home) -> str:
    if not home.settings().semantic:
        return "off; `feedask semantic on` adds search by meaning and across languages"
    if not are_ready():
        raise FeedaskError(Message("on_without_models"))
    backlog = status(home)["unembedded"]
    return "on" + f"; {backlog:,} passages are still to embed, which `feedask semantic on` does" * bool(backlog)


def _model(home: Home) -> str:
    settings = home.settings()
    if not settings.model:
        return "none; answers are quotations. Set FEEDASK_MODEL to use one"
    from feedask.assistant.agent.budget import Allowance
    from feedask.assistant.agent.provider.client import configured_clients
    from feedask.assistant.agent.provider.replies import ModelError

    said = []
    for client in configured_clients(settings):
        try:
            client.complete(
                [{"role": "user", "content": "Say OK."}], [], Allowance(PROBE_TOKENS, PROBE_SECONDS), threading.Event()
            )
        except ModelError as error:
            raise FeedaskError(
                f"{client.model}: {str(error) or f'no reply in {PROBE_SECONDS} s'}; see docs/models.md"
            ) from error
        said.append(
            f"{client.model} replies"
            + " (its price is unknown; set input_price and output_price)" * (not client.pricing.price)
        )
    return "; ".join(said)
