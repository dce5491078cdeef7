"""Long work that the page starts: done in the background, one job at a time."""

import threading
from collections.abc import Callable

from feedask.progress import Progress

PATIENCE_SECONDS = 3  # A short job is over before the page comes back.
Job = Callable[[Progress], list[str]]  # It returns what to tell the user.


class Jobs:
    """A job that is asked for again while it runs is run once more, and so sees any source added meanwhile."""

    def __init__(self) -> None:
        self._lock, self._idle = threading.Lock(), threading.Event()
        self._idle.set()
        self._waiting: dict[str, Job] = {}
        self.progress = ""
        self.results: list[str] = []
        self.errors: list[str] = []

    @property
    def is_running(self) -> bool:
        return not self._idle.is_set()

    def start(self, name: str, job: Job) -> None:
        with self._lock:
            self._waiting[name] = job
            if not self.is_running:
                self._idle.clear()
                self.results, self.errors = [], []
                threading.Thread(target=self._work, daemon=True).start()
        self._idle.wait(PATIENCE_SECONDS)

    def _work(self) -> None:
        while job := self._next():
            self.progress = ""
            try:
                self.results += job(self._note)
            except Exception as error:  # Or the page would wait for ever.
                self.errors.append(str(error))

    def _next(self) -> Job | None:
        with self._lock:
            if self._waiting:
                return self._waiting.pop(next(iter(self._waiting)))
            self._idle.set()
            return None

    def _note(self, stage: str, done: int, total: int) -> None:
        self.progress = f"{done:,} / {total:,}" + (" MB" if stage.endswith("(MB)") else "")
