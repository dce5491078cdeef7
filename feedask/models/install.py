"""Get the models, from the hub or a folder, and convert them."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from filelock import FileLock
from safetensors import SafetensorError

from feedask.errors import FeedaskError
from feedask.messages import Message
from feedask.models.catalog import Model, missing_models
from feedask.models.conversion import convert
from feedask.progress import Progress


def install_models(models_folder: Path | None, progress: Progress) -> None:
    """Safe to repeat: a model is in the cache whole or not at all, and the hub's client resumes a download."""
    for model in missing_models():
        model.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(model.folder.parent / "install.lock"):
            if model.folder.is_dir():  # Another process got it while this one waited.
                continue
            download = model.folder.with_name(f"{model.short_name}-download")
            source = _in_folder(models_folder, model) if models_folder else _download(model, download, progress)
            try:
                _convert_whole(model, source)
            finally:
                shutil.rmtree(download, ignore_errors=True)


def _convert_whole(model: Model, source: Path) -> None:
    with tempfile.TemporaryDirectory(dir=model.folder.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        try:
            convert(model, source, draft)
        except (KeyError, ValueError, SafetensorError) as error:
            raise FeedaskError(Message("not_the_model", source=source, model=model.name, error=error)) from error
        draft.rename(model.folder)


def _in_folder(folder: Path, model: Model) -> Path:
    place = folder / model.short_name
    if missing := [name for name in model.files if not (place / name).is_file()]:
        raise FeedaskError(Message("models_folder_lacks", place=place, choices=", ".join(missing), model=model.name))
    return place


def _download(model: Model, folder: Path, progress: Progress) -> Path:
    """Into a folder of ours, so that no original stays behind in the hub's own cache."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(f"{model.short_name} (MB)", int(self.n / 1e6), int((self.total or 0) / 1e6))

    try:
        for name in model.files:
            hf_hub_download(model.name, name, local_dir=folder, tqdm_class=Reporter)
    except Exception as error:  # The hub's client lets errors of several HTTP libraries through.
        raise FeedaskError(Message("cannot_download", model=model.name, error=type(error).__name__)) from error
    return folder
