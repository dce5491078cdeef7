"""The program's start."""

import gc


def run() -> None:
    """Imports and parsing make many objects and few cycles, so looking for those seldom, and not at exit, saves
    time."""
    gc.set_threshold(50_000)
    from feedask.cli import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
