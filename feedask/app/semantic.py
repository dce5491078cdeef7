"""Get a home's local models, and keep its vectors up to date."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.models.catalog import CATALOG, are_ready, can_run_here, missing_models, semantic_models
from feedask.progress import Progress, no_progress
from feedask.settings import Home, Settings
from feedask.store.store_writer import StoreWriter, open_writer

RETRY_SECONDS = 3600  # After a failed download, questions do not wait for the hub again for this long.


def size_notice() -> Message | None:
    """What getting the missing models will take."""
    missing = missing_models()
    if not missing or not can_run_here():
        return None
    download, disk = sum(model.download_mb for model in missing), sum(model.disk_mb for model in missing)
    return Message("getting_models", download=download, disk=disk)


def get_models(home: Home, progress: Progress = no_progress) -> None:
    if not can_run_here():
        raise FeedaskError(Message("no_runtime"))
    if missing_models():
        from feedask.models.install import install_models

        folder = home.settings().models_folder
        install_models(home.path / Path(folder).expanduser() if folder else None, progress)


def turn_semantic_on(home: Home, progress: Progress = no_progress) -> None:
    get_models(home, progress)
    home.save_settings(semantic=True)
    embed_all(home, progress)


def fetch_lacking_models(home: Home, tell: Callable[[str], None], progress: Progress = no_progress) -> None:
    """For a home in semantic mode. If they cannot be had it is told so, and works by keyword."""
    if not home.settings().semantic or are_ready():
        return
    last_failure = home.database.with_name("models-failed")
    if not last_failure.exists() or not 0 <= time.time() - last_failure.stat().st_mtime < RETRY_SECONDS:
        try:
            if notice := size_notice():
                tell(notice)
            get_models(home, progress)
            return
        except (FeedaskError, OSError) as error:
            tell(str(error))
            with suppress(OSError):
                last_failure.touch()
    tell(Message("models_missing"))


def warm_up(settings: Settings) -> None:
    """Load the models in the background, so that the first question does not wait for them."""
    if models := semantic_models(settings):
        models.prepare(*CATALOG)


def embed_all(home: Home, progress: Progress = no_progress) -> None:
    if home.database.exists():
        with open_writer(home.database) as writer:
            embed(writer, math.inf, progress)


def embed(writer: StoreWriter, seconds: float, progress: Progress) -> int:
    from feedask.models.vector_index import embed_backlog

    return embed_backlog(writer, seconds, lambda done, total: progress("passages", done, total))
