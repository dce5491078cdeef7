"""The bundled sample feeds, which are fiction, and their golden questions."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from shutil import copytree

from feedask.app.collecting import ingest
from feedask.app.semantic import embed_all
from feedask.settings import Home, Settings

FOLDER = Path(__file__).parent.parent / "samples"
GOLDEN = FOLDER / "golden.jsonl"
TODAY = datetime(2026, 3, 20, 18, tzinfo=UTC)
SETTINGS = Settings()  # Whatever the environment names, the demo sends nothing anywhere.
DEMO_QUESTIONS = (
    "When does the Quillhaven tram open?",
    "How much did the Gullwing Bridge repair cost?",
    "星槎 X2 的售价是多少？",
    "timeline of the tram",
    "summarise the article about the Gullwing Bridge repair",
    "How much does the Pippin drone cost?",
    "What is the capital of Australia?",
)


@contextmanager
def sample_home(semantic: bool = False) -> Iterator[Home]:
    with tempfile.TemporaryDirectory(prefix="feedask-demo-") as scratch:
        home = Home(copytree(FOLDER, Path(scratch), dirs_exist_ok=True))
        home.golden_file.unlink()
        ingest(home, clock=TODAY.timestamp, settings=SETTINGS)
        if semantic:
            embed_all(home)
        yield home
