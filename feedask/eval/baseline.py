"""What plain rank-bm25 does with the same passages: no understanding of the question, and no refusals."""

from rank_bm25 import BM25Okapi

from feedask.assistant.answer import Answer, Claim, Status
from feedask.store.library import Library
from feedask.store.records import Filter, Passage
from feedask.text.sentences import sentences
from feedask.text.terms import terms

SENTENCES = 3


class Baseline:
    def __init__(self, library: Library) -> None:
        self._passages = library.passages(library.passage_ids(Filter()))
        self._index = BM25Okapi([terms(f"{p.article.source} {p.article.title} {p.text}") for p in self._passages])

    def search(self, question: str, limit: int) -> list[Passage]:
        found: list[Passage] = self._index.get_top_n(terms(question), self._passages, limit)
        return found

    def answer(self, question: str, found: list[Passage]) -> Answer:
        asked, answer = set(terms(question)), Answer(Status.ANSWERED, question=question, understood=question)
        quotes = [(passage, sentence) for passage in found[:4] for sentence in sentences(passage.text)]
        for quote in sorted(quotes, key=lambda each: -len(asked.intersection(terms(each[1]))))[:SENTENCES]:
            answer.add_claim(Claim(quote[1]), [quote])
        return answer
