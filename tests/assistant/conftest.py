import pytest

from tests.assistant.scripts import QUESTION


@pytest.fixture
def ask(samples, model):
    def run(*replies, question=QUESTION, asking=None, readings=(None,), **settings):
        return samples.ask(question, asking=asking, **model.script(*replies, readings=readings) | settings)

    return run
