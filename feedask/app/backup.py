"""Copy a home."""

import shutil
import tempfile
from pathlib import Path

from feedask.errors import UsageError
from feedask.messages import Message
from feedask.settings import Home
from feedask.store.connection import ARTICLES, HISTORY, EmptyStoreError, copy_database, make_private_folder


def back_up(home: Home, folder: Path) -> None:
    """The copy is a home of its own. It is made aside and checked, so that it appears whole or not at all."""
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
                Path(shutil.copy2(path, copy.path)).chmod(0o600)
        if folder.exists():
            folder.rmdir()  # Windows renames nothing onto a folder.
        copy.path.rename(folder)
