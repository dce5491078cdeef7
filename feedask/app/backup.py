"""Copy a home."""

import shutil
import tempfile
from pathlib import Path

from feedask.errors import UsageError
from feedask.ingest.sources.source_list import load_sources
from feedask.messages import Message
from feedask.settings import Home
from feedask.store.connection import ARTICLES, HISTORY, EmptyStoreError, copy_database, make_private_folder


def back_up(home: Home, folder: Path) -> list[str]:
    """The copy is a home of its own, and appears whole or not at all. Returns a line for each thing left out."""
    if not home.database.exists():
        raise EmptyStoreError(home.database)
    folder = folder.absolute()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(Message("folder_exists", folder=folder))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as scratch:
        copy = Home(Path(scratch, "home"))
        make_private_folder(copy.path)
        copy_database(home.database, ARTICLES, copy.database)
        copy_database(home.history, HISTORY, copy.history)
        for path in (home.sources_file, home.settings_file, home.golden_file):
            if path.exists():
                shutil.copy2(path, copy.path)
        left_out = _copy_own_sources(home, copy, skipped={home.database.parent, folder, Path(scratch)})
        for path in (copy.path, *copy.path.rglob("*")):
            if not path.is_symlink():
                path.chmod(0o700 if path.is_dir() else 0o600)
        if folder.exists():
            folder.rmdir()  # Windows renames nothing onto a folder.
        copy.path.rename(folder)
    return left_out


def _copy_own_sources(home: Home, copy: Home, skipped: set[Path]) -> list[str]:
    """The files and folders that `path` sources name within the home. The copy would look for them within itself."""

    def ignored(parent: str, names: list[str]) -> set[str]:
        return {name for name in names if Path(parent, name) in skipped}

    try:
        paths = [Path(source.path) for source in load_sources(home.sources_file) if source.path]
    except UsageError as error:  # A broken list must not stand in the way of a backup.
        return [str(error)]
    left_out: list[str] = []
    for path in paths:
        original, target = home.path / path, copy.path / path
        if path.expanduser().is_absolute():
            continue
        if ".." in path.parts or not original.exists():
            left_out.append(Message("not_copied", path=original))
        elif original.is_dir():
            shutil.copytree(original, target, symlinks=True, ignore=ignored, dirs_exist_ok=True)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(original, target)
    return left_out
