"""What the tests of the agent ask, and what the scripted model says."""

from tests.support import call, calls, says

QUESTION = "When does the Quillhaven tram open?"
TRUE = "The Quillhaven tram will open to passengers on 4 May 2026."
GOOD = says(f"{TRUE} [p1]")
SEARCH = calls(call(query="ferry Petrel"))


def assert_quoted_fallback(answer, reason, words=""):
    assert (answer.status, answer.stop_reason, answer.claims[0].checked) == ("partial", reason, "verbatim")
    assert "4 May" in answer.answer
    assert words in answer.unfinished[0]
