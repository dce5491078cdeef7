"""The jobs as `reader` does them: `with_reader.py DATABASE ingest|search`, with lines on stdin."""

import re
import sys

from reader import make_reader

WORKERS, RESULTS = 10, 10

if __name__ == "__main__":
    reader, lines = make_reader(sys.argv[1]), sys.stdin.read().splitlines()
    if sys.argv[2] == "ingest":
        for url in lines:
            reader.add_feed(url, exist_ok=True)
        reader.update_feeds(workers=WORKERS, scheduled=False)
        reader.update_search()
        print(reader.get_entry_counts().total)
    else:
        for question in lines:
            query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
            print([result.id for result in reader.search_entries(query, limit=RESULTS)])
