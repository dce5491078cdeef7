"""Copy a home."""

import shutil
from pathlib import Path

from feedask.errors import UsageError
from feedask.messages import Message
from feedask.settings import Home
from feedask.store.connection import ARTICLES, HISTORY, EmptyStoreError, copy_database


def back_up(home: Home, folder: Path) -> None:
    """The copy is a home of its own."""
    if not home.database.exists():
        raise EmptyStoreError(home.database)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(Message("folder_exists", folder=folder))
    copy = Home(folder.absolute())
    copy_database(home.database, ARTICLES, copy.database)
    copy_database(home.history, HISTORY, copy.history)
    for path in (home.sources_file, home.settings_file, home.golden_file):
        if path.exists():
            shutil.copy2(path, folder)
