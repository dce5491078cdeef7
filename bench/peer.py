"""Time feedask and `reader` side by side, as whole processes that take turns.

python -m bench.peer FEEDS_FOLDER QUESTIONS...
"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from bench.harness import FEEDASK, list_sources, mixed_questions, serve_folder, timed

ROUNDS, COLD_SEARCHES = 3, 5
QUERY = "electric car battery prices"


def main(feeds: str, *question_files: str) -> None:
    urls, questions = serve_folder(Path(feeds)), "\n".join(mixed_questions(question_files, 100))
    jobs = [
        ("first ingest, index included", ["ingest", "--json"], "", "ingest", "\n".join(urls)),
        ("poll again, nothing changed, no ETag", ["ingest"], "", "ingest", "\n".join(urls)),
        *[("one search from a cold start", ["search", QUERY, "--json"], "", "search", QUERY)] * COLD_SEARCHES,
        ("100 questions searched in one process", ["search", "-", "--json"], questions, "search", questions),
    ]
    times = defaultdict(list)
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as scratch:
            list_sources(Path(scratch), urls)
            for name, arguments, our_input, their_job, their_input in jobs:
                ours = timed([FEEDASK, "--home", scratch, *arguments], our_input)
                theirs = timed(
                    [sys.executable, Path(__file__).with_name("with_reader.py"), f"{scratch}/reader.db", their_job],
                    their_input,
                )
                times[name].append((ours.seconds, theirs.seconds))
                if name.startswith("first") and json.loads(ours.output)["new"] != int(theirs.output):
                    print(f"feedask stored {json.loads(ours.output)['new']} articles, and reader {int(theirs.output)}")
    print(f"{'job':<40}{'feedask':>9}{'reader':>9}{'ratio':>8}")
    for name, pairs in times.items():
        our_time, their_time = map(median, zip(*pairs, strict=True))
        print(f"{name:<40}{our_time:>8.2f}s{their_time:>8.2f}s{median(b / a for a, b in pairs):>7.1f}×")


if __name__ == "__main__":
    main(*sys.argv[1:])
