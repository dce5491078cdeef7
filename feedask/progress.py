"""How long work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # What is being counted, how many are done, and of how many.


def no_progress(stage: str, done: int, total: int) -> None:
    pass
