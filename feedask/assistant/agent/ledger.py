"""Every passage that the tools return during one question gets a ref. A writer can cite nothing else."""

from typing import Any

from feedask.assistant.search.tools import with_header
from feedask.store.records import Passage
from feedask.text.plain import iso, shorten


class Ledger:
    def __init__(self) -> None:
        self.passages: dict[str, Passage] = {}
        self.totals: set[int] = set()  # The counts of articles that tools have given.
        self.in_view: set[str] = set()  # The refs whose whole text the model still has before it.
        self._refs: dict[tuple[int, str], str] = {}

    def ref_of(self, passage: Passage) -> str:
        return self._refs.setdefault((passage.id, passage.text), f"p{len(self._refs) + 1}")

    def enter(self, passage: Passage, length: int | None = None) -> dict[str, Any]:
        """The passage as a model sees it. It gets no link, since code makes the citations."""
        ref = self.ref_of(passage)
        self.passages[ref] = passage
        article, text = passage.article, with_header(passage)
        if ref in self.in_view:
            return {"ref": ref, "title": article.title, "shown_above": True}
        if length is None or len(text) <= length:
            self.in_view.add(ref)
        else:
            text = shorten(text, length) if length else ""
        shown: dict[str, Any] = {
            "ref": ref,
            "article_id": article.id,
            "title": article.title,
            "source": article.source,
            "authors": article.authors[:5],
            "published": (iso(article.published_at) or "unknown")[:10],
            "text": text or article.title,
            "teaser_only": article.teaser,
        }
        return {name: value for name, value in shown.items() if value or name == "text"}
