"""Which candidates the reranker is given, with a fake in place of the models."""

import numpy as np
import pytest

from feedask.assistant.search.retrieval import Retriever
from feedask.assistant.search.tools import Tools
from feedask.models.catalog import EMBEDDER
from feedask.models.vector_index import WIDTH
from feedask.store.library import Library
from feedask.store.records import Filter
from feedask.store.store_writer import open_writer
from feedask.store.vectors import save_vectors
from tests.support import NOW, item


class FakeModels:
    """Finds the storks relevant, and gives every other text the same score."""

    def __init__(self, other_score):
        self.other_score, self.read = other_score, []

    def prepare(self, *models):
        pass

    def embed(self, texts):
        return np.full((len(texts), WIDTH), WIDTH**-0.5, np.float32)

    def rank(self, question, texts):
        self.read += texts
        return [9 if "白鹳" in text else self.other_score for text in texts]


@pytest.mark.parametrize(("other_score", "is_found"), [(-3, True), (5, False)])
def test_a_far_passage_in_another_language_is_read_only_if_the_near_ones_are_poor(shelf, other_score, is_found):
    shelf.put(a=[item(f"Farm {n}", f"A farm, number {n}.") for n in range(60)], b=[item("见闻", "白鹳偷吃螃蟹。")])
    with open_writer(shelf.home.database) as writer, writer.transaction():
        passages = writer.view().passages(writer.view().passage_ids(Filter()))
        vectors = ((each.id, bytes([10 if "白鹳" in each.text else 15]) * WIDTH) for each in passages)
        save_vectors(writer, EMBEDDER.name, vectors)
    models = FakeModels(other_score)
    with Library.open(shelf.home.database) as library:
        [best] = Tools(Retriever(library, models), NOW).search("what raids the farm", limit=1).items
    assert ("白鹳" in best.text, len(models.read) > 8) == (is_found, is_found)
