"""What every worker process does first."""

import gc
import multiprocessing
import os
import signal
import threading


def serve_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it even after kill -9."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(50_000)  # Parsing makes many objects and few cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
