import pytest

from tests.assistant.scripts import QUESTION


@pytest.fixture
def ask(samples, model):
    def run(*replies, question=QUESTION, asking=None, **settings):
        return samples.ask(question, asking=asking, **model.script(*replies) | settings)

    return run
