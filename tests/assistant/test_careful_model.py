"""What a careful model writes is kept, and the second reading catches what words cannot."""

import json

import pytest

from tests.assistant.scripts import TRUE
from tests.support import call, calls, refuses, says

PARAPHRASE = "Passengers can first ride the Quillhaven tram on 4 May 2026."


@pytest.mark.parametrize(
    "reply",
    [
        f"{TRUE} [p1]",
        "On 18 March 2026, the Quillhaven Gazette reported that the tram will open on 4 May 2026. [p1]",
        "4 May 2026. [p1]",
        f"Here is what the feeds say:\n- {TRUE} [p1]\n- The tram has 14 stops. [p1]",
    ],
)
def test_a_true_reply_needs_no_repair(ask, model, reply):
    answer = ask(says(reply))
    assert (answer.status, answer.unverified) == ("answered", [])
    assert "failed the check" not in str(model.requests)


def test_the_second_reading_has_a_fresh_context_and_each_claim_names_its_check(ask, model):
    answer = ask(says(f"{TRUE} [p1] {PARAPHRASE} [p1]"), readings=[says("1 yes\n2 yes")])
    system, material = model.readings[0]["messages"]
    assert (set(json.loads(material["content"])), "tools" in model.readings[0]) == ({"passages", "sentences"}, False)
    assert ("check sentences" in system["content"], answer.claims[1].checker) == (True, "second_reading")


def test_what_the_second_reading_rejects_is_repaired_by_name(ask, model):
    false = "The Quillhaven tram will close to passengers on 4 May 2026."
    answer = ask(says(f"{false} [p1]"), says(f"{TRUE} [p1]"), readings=[says("1 no: it opens then"), says("1 yes")])
    assert "it opens then" in model.requests[1]["messages"][-1]["content"]
    assert [claim.text for claim in answer.claims] == [TRUE]


def test_a_second_reading_cannot_pass_a_wrong_figure(ask):
    assert "40" not in ask(says("The tram has 40 stops. [p1]"), readings=[says("1 yes")]).answer


@pytest.mark.parametrize("reading", [says("They look fine."), refuses(400)])
def test_the_word_check_stands_if_the_second_reading_fails(ask, reading):
    answer = ask(says("The tram has 14 stops. [p1]"), readings=[reading])
    assert (answer.status, answer.claims[0].checker) == ("answered", "words")


def test_a_model_can_say_that_the_feeds_give_only_part(ask):
    answer = ask(says(f"{TRUE} [p1]\nBUT_NOT_IN_FEEDS: the hour of the first service"))
    assert (answer.status, answer.unfinished) == ("partial", ["Missing: the hour of the first service"])


def test_an_answer_whose_conclusion_fails_is_partial(ask):
    answer = ask(says(f"The tram has 40 stops. [p1] {TRUE} [p1]"))
    assert (answer.status, len(answer.unverified)) == ("partial", 1)


def test_general_knowledge_carries_no_event_under_a_refusal(ask):
    answer = ask(says("NOT_IN_FEEDS: the winner\nBACKGROUND: Ada Quill won the title."), question="Who won at chess?")
    assert (answer.status, answer.background) == ("no_answer", [])


def test_a_total_from_a_tool_is_evidence(samples, ask):
    total = samples.ask(question := "how many articles has The Orrery published").total
    answer = ask(says(f"The Orrery has published {total} articles."), question=question)
    assert (answer.status, answer.unverified, str(total) in answer.answer) == ("answered", [], True)


def test_a_lead_in_may_not_count_an_item_that_failed(ask):
    reply = says(f"Here are 3 details:\n- {TRUE} [p1]\n- The tram has 14 stops. [p1]\n- It has 77 drivers. [p1]")
    answer = ask(reply, reply)
    assert [each.text for each in answer.unverified] == ["Here are 3 details:", "It has 77 drivers."]


def test_a_lead_in_that_says_more_is_left_out_without_a_repair(ask, model):
    answer = ask(says(f"Commuters everywhere will be delighted:\n- {TRUE} [p1]"))
    assert ([claim.text for claim in answer.claims], answer.unverified, len(model.requests)) == ([TRUE], [], 1)


def test_quotations_stand_in_from_the_models_own_search(samples, model):
    invented = says("The boat takes 9,999 people. [p1]")
    search = calls(call(query="How many passengers does the ferry Petrel carry?"))
    answer = samples.ask("capacity of that boat?", **model.script(search, invented, invented))
    assert (answer.status, "220" in answer.answer) == ("partial", True)
