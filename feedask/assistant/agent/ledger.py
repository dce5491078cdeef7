"""Every passage that the tools return during one question gets a ref. A writer can cite nothing else."""

from typing import Any

from feedask.store.records import Passage
from feedask.text.plain import iso, shorten


class Ledger:
    def __init__(self) -> None:
        self.passages: dict[str, Passage] = {}
        self._refs: dict[tuple[int, str], str] = {}

    def enter(self, passage: Passage, length: int | None = None) -> dict[str, Any]:
        """The passage as a model sees it. It gets no link, since code makes the citations."""
        ref = self._refs.setdefault((passage.id, passage.text), f"p{len(self._refs) + 1}")
        self.passages[ref] = passage
        article, text = passage.article, passage.text.strip()
        shown = {
            "ref": ref,
            "article_id": article.id,
            "title": article.title,
            "source": article.source,
            "published": (iso(article.published_at) or "unknown")[:10],
            "text": (shorten(text, length) if length else text) or article.title,
        }
        return shown | ({"teaser_only": True} if article.teaser else {})
