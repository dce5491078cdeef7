import json
import random
import threading
import time

import pytest

from feedask.assistant.agent import tool_runner as tool_calls
from feedask.assistant.agent.provider.prices import Pricing
from feedask.assistant.pipeline import Asking
from feedask.assistant.search.tools import Tools
from tests.assistant.scripts import GOOD, QUESTION, SEARCH, TRUE, assert_quoted_fallback
from tests.support import NOW, call, calls, drip, item, refuses, says, wait_until


def endless_searches():
    numbers = iter(range(999))
    return lambda _: calls(call(id=f"c{(n := next(numbers))}", query=f"tram {n}"))


# The loop


def test_the_model_gets_the_date_the_sources_the_budget_and_the_first_search(ask, model):
    answer = ask(GOOD)
    system, user = (message["content"] for message in model.requests[0]["messages"])
    assert all(
        words in system for words in ("2026-03-20", "UTC+0000", "3 in zh: 云汀日报", "6 replies and 9 tool calls")
    )
    assert '{"ref": "p1"' in user
    assert [tool["function"]["name"] for tool in model.requests[0]["tools"]] == ["search", "recent", "read"]
    assert (answer.status, answer.answer, answer.claims[0].checked) == ("answered", f"{TRUE} [1]", "supported")
    usage = answer.usage  # One of the two rounds is the second reading.
    assert (usage.rounds, usage.tool_calls, usage.tokens, usage.cost_usd) == (2, 1, 1900, None)


def test_the_model_is_called_even_when_the_first_search_is_empty(ask):
    answer = ask(SEARCH, says("渡轮可载220名乘客。[p1]"), question="渡轮载客")
    assert (answer.claims[0].checked, answer.citations[0].quote) == (
        "translated",
        "It carries 220 passengers and makes the crossing in 25 minutes.",
    )


def test_several_calls_run_together_and_each_gets_one_result(ask, model, monkeypatch):
    meeting, original = threading.Barrier(3, timeout=5), Tools.__init__

    def meet(self, *arguments):
        if threading.current_thread() is not threading.main_thread():
            meeting.wait()
        original(self, *arguments)

    monkeypatch.setattr(Tools, "__init__", meet)
    ask(calls(call(id="a", query="ferry"), call("recent", "b", limit=2), call("read", "c", article_id=1)), GOOD)
    assert [m["tool_call_id"] for m in model.requests[1]["messages"] if m["role"] == "tool"] == ["a", "b", "c"]
    assert [(result["status"], next(iter(result["results"][0]))) for result in model.results()] == [
        ("found", "ref")
    ] * 3


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        (call("delete_all", x=1), "unknown tool"),
        (call(arguments="{not json"), "not valid JSON"),
        (call(arguments="[1]"), "one JSON object"),
        (call(limit=3), "query: Field required"),
        (call(query="x", since="someday"), "cannot be read"),
        (call("read", article_id=9999), "no article"),
    ],
)
def test_a_bad_call_goes_back_as_a_short_error(ask, model, bad, error):
    assert ask(calls(bad), GOOD).status == "answered"
    assert error in model.results()[0]["error"]


def test_a_call_that_overruns_times_out(ask, model, monkeypatch):
    monkeypatch.setattr(tool_calls, "TOOL_SECONDS", 0.05)
    monkeypatch.setattr(
        Tools, "undated", lambda *_: time.sleep(0.5 * (threading.current_thread() is not threading.main_thread()))
    )
    ask(SEARCH, GOOD)
    assert model.results()[0]["error"] == "the call timed out"


def test_the_same_call_twice_is_remembered_and_three_times_ends_the_loop(ask, model):
    answer = ask(SEARCH, SEARCH, SEARCH, GOOD)
    assert (answer.stop_reason, answer.status, answer.usage.tool_calls, answer.claims[0].text) == (
        "repeat",
        "partial",
        2,
        TRUE,
    )
    assert "tools" not in model.requests[-1]


def test_long_results_are_cut_and_old_ones_shortened_with_their_refs_intact(samples, ask, model):
    samples.put(
        long=[
            item("Otters", "".join(f"<p>Otter {n} swims by the weir. {'It dives again. ' * 70}</p>" for n in range(30)))
        ]
    )
    answer = ask(calls(call(query="otter", limit=10), call("read", "r", article_id=61)), GOOD, context_tokens=4500)
    searched, read = model.results()
    assert ("more results left out" in searched["cut"], "shortened" in searched, read["next_offset"] > 0) == (
        True,
        True,
        True,
    )
    assert answer.claims[0].text == TRUE


# The budget


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"max_rounds": 3}, "rounds"),
        ({"max_tool_calls": 3}, "tool_calls"),
        ({"max_tokens": 7000}, "tokens"),
        ({"max_cost": 0.007, "input_price": 1.0}, "cost"),
    ],
)
def test_a_limit_leaves_room_for_a_last_answer_with_tools_off(ask, model, limit, reason):
    searches = endless_searches()
    answer = ask(lambda handler: searches(handler) if b'"tools"' in handler.body else GOOD, **limit)
    assert (answer.status, answer.stop_reason, answer.claims[0].text) == ("partial", reason, TRUE)
    assert ["tools" in request for request in model.requests] == [True] * (len(model.requests) - 1) + [False]


def test_a_model_that_calls_tools_in_its_last_turn_is_not_obeyed(ask):
    answer = ask(endless_searches(), max_rounds=2)
    assert_quoted_fallback(answer, "rounds")
    assert (answer.usage.rounds, answer.usage.tool_calls) == (2, 2)


def test_a_request_that_could_pass_the_cost_limit_is_never_sent(ask, model):
    assert_quoted_fallback(ask(GOOD, input_price=1000.0), "cost")
    assert model.seen == []


def test_the_deadline_holds_against_keep_alives(ask, model):
    assert_quoted_fallback(ask(drip, max_seconds=1.5), "time")
    wait_until(lambda: getattr(model, "hung_up", False))


def test_cancelling_closes_the_connection_and_sends_no_more(ask, model):
    asking = Asking(NOW)
    assert_quoted_fallback(ask(lambda handler: asking.cancelled.set() or drip(handler), asking=asking), "cancelled")
    wait_until(lambda: getattr(model, "hung_up", False))
    assert len(model.seen) == 1


def test_retries_count_as_rounds_and_wait_as_told(ask, model):
    answer = ask(refuses(429, headers={"retry-after": "0"}), refuses(503, headers={"retry-after": "0"}), GOOD)
    assert (answer.status, answer.usage.rounds) == ("answered", 3 + len(model.readings))


def test_a_retry_after_beyond_the_deadline_is_not_waited_for(ask, model):
    assert_quoted_fallback(ask(refuses(429, headers={"retry-after": "3600"})), "model_error", "HTTP 429")
    assert len(model.seen) == 1


def test_the_fallback_model_gets_neither_the_first_ones_key_nor_its_reasoning(ask, other_model):
    fallback = {f"fallback_{key}": value for key, value in other_model.script(GOOD).items()}
    answer = ask(
        calls(call(query="ferry"), reasoning_content="private"),
        refuses(500, headers={"retry-after": "0"}),
        api_key="first-secret",
        **fallback,
    )
    assert (answer.status, "fallback model" in answer.notes[0]) == ("answered", True)
    assert b"private" not in other_model.seen[0].body
    assert other_model.seen[0].headers["authorization"] == "Bearer none"


def test_prices_come_from_the_setting_then_the_table_and_unknown_is_not_zero():
    assert Pricing("gpt-4o", "https://api.openai.com/v1", (1.0, 2.0)).cost(10**6, 10**6) == 3
    assert 0 < Pricing("gpt-4o-mini", "https://api.openai.com/v1").cost(10**6, 0) < 1
    assert Pricing("qwen3:8b", "http://localhost:11434/v1").price is None


@pytest.mark.parametrize("seed", range(40))
def test_no_sequence_of_replies_breaks_a_limit_or_the_pairing(ask, model, seed):
    rng, billed = random.Random(seed), []
    limits = {
        "max_rounds": rng.randint(1, 6),
        "max_tool_calls": rng.randint(1, 6),
        "max_tokens": rng.choice([3000, 9000, 60_000]),
        "max_cost": rng.choice([0.004, 0.02, 1.0]),
    }

    def any_call():
        arguments = rng.choice(
            [
                '{"query": "tram"}',
                f'{{"query": "{rng.random()}"}}',
                '{"article_id": 2}',
                "{",
                None,
                [],
                '{"query": "\\ud800"}',
            ]
        )
        return rng.choice(
            [call(rng.choice(["search", "read", "recent", "x"]), rng.choice(["a", "b", "", None]), arguments), {}, None]
        )

    def reply(handler):
        request = json.loads(handler.body)
        usage = {"prompt_tokens": len(handler.body) // 4, "completion_tokens": rng.choice([1, request["max_tokens"]])}
        several = calls(*(any_call() for _ in range(rng.randint(1, 5))))
        texts = [
            "Trams cost 99 crowns. [p9]",
            "<tool_call>{",
            '<tool_call>{"name": "recent"}',
            "",
            "NOT_IN_FEEDS",
            "The tram has 14 stops. [p1]",
            "1 no: it does not",
            f"{TRUE} [p1]",
        ]
        step = rng.choice(
            [several] * 4
            + [says(rng.choice(texts), rng.choice(["stop", "length"])), {}, refuses(500, headers={"retry-after": "0"})]
        )
        if isinstance(step, dict) and step:
            billed.append(usage["prompt_tokens"] + usage["completion_tokens"])
            return step | {"usage": usage}
        return step

    answer = ask(reply, readings=[reply], input_price=1.0, **limits)
    assert len(model.seen) == answer.usage.rounds <= limits["max_rounds"]
    assert answer.usage.tool_calls <= limits["max_tool_calls"]
    assert sum(billed) == answer.usage.tokens <= min(limits["max_tokens"], limits["max_cost"] * 1e6)
    assert "99" not in answer.answer
    for request in model.requests:
        asked = [each["id"] for message in request["messages"] for each in message.get("tool_calls", [])]
        assert asked == [message["tool_call_id"] for message in request["messages"] if message["role"] == "tool"]
        assert all(asked) and len(set(asked)) == len(asked)


# The draft


def test_an_invention_gets_one_repair_round_then_stands_apart_with_no_live_link(ask, model):
    answer = ask(says(f"{TRUE} [p1] It has 40 stops. [p1] Book at https://evil.example/x now. [p1]"))
    assert (answer.answer, len(model.requests)) == (f"{TRUE} [1]", 2)
    assert "the number 40 is not in the cited passage" in model.requests[1]["messages"][-1]["content"]
    assert [each.text for each in answer.unverified] == ["It has 40 stops.", "Book at https[:]//evil[.]example/x now."]


def test_a_repaired_draft_replaces_the_first(ask):
    answer = ask(says("The tram has 40 stops. [p1]"), says("The tram has 14 stops. [p1]"))
    assert (answer.answer, answer.unverified) == ("The tram has 14 stops. [1]", [])


@pytest.mark.parametrize("ref", ["[p2]", "[p77]", ""])
def test_a_wrong_ref_is_repaired(ask, ref):
    assert [citation.url for citation in ask(says(f"{TRUE} {ref}")).citations] == [
        "https://gazette.example/tram-opening"
    ]


def test_if_nothing_survives_the_answer_is_quoted(ask):
    answer = ask(says("The tram opens on 9 June. [p1]"))
    assert_quoted_fallback(answer, "done", "None of the model's sentences")
    assert answer.unverified[0].text == "The tram opens on 9 June."


@pytest.mark.parametrize(
    ("reply", "status", "field", "words"),
    [
        ("**NOT_IN_FEEDS:** the hour", "unsure", "next_step", "Missing: the hour"),
        ("ASK_BACK: Which line?", "clarify", "answer", "Which line?"),
    ],
)
def test_the_markers_are_never_overridden_by_quotations(ask, reply, status, field, words):
    answer = ask(says(reply))
    assert (answer.status, answer.claims, getattr(answer, field)) == (status, [], words)


def test_inferences_background_and_next_step_are_kept_apart(ask):
    inferences = "INFERENCE: So it is not open yet. [p1]\nINFERENCE: So it opens in 45 days. [p1]"
    inferences += "\nINFERENCE: So it is late. [p3]"
    answer = ask(
        says(f"{TRUE} [p1]\n{inferences}\nBACKGROUND: A tram is a street railway.\nNEXT: Check in May."), max_rounds=1
    )
    assert [(each.text, each.citations) for each in answer.inferences] == [("So it is not open yet.", [1])]
    assert ["45" in answer.unverified[0].reason, "no verified claim" in answer.unverified[1].reason] == [True, True]
    assert (answer.answer, answer.background, answer.next_step) == (
        f"{TRUE} [1]",
        ["A tram is a street railway."],
        "Check in May.",
    )


def test_lists_and_tables_keep_their_shape(ask):
    table = (
        "| Item | Value |\n|---|---|\n| Tram ticket | 3 crowns [p1] |\n| Tram stops | 99 [p1] |\n| Stops | 14 | [p1]"
    )
    answer = ask(says(f"1. {TRUE} [p1]\n2. The tram has 14 stops. [p1]\n\n{table}"), max_rounds=1)
    assert answer.answer == (
        f"1. {TRUE} [1]\n2. The tram has 14 stops. [2]\n\n"
        "| Item | Value |\n| --- | --- |\n| Tram ticket | 3 crowns [3] |\n| Stops | 14 [4] |"
    )


def test_an_earlier_answer_is_context_and_never_evidence(samples, model):
    answer = samples.ask(QUESTION, "Who discovered Comet Pellucid?", **model.script(GOOD))
    assert f"A: {TRUE}" in model.requests[-1]["messages"][1]["content"]
    assert answer.unverified[0].text == TRUE


def test_the_markers_carry_no_facts_past_the_check(ask):
    answer = ask(
        says("BACKGROUND: The Quillhaven tram opens on 4 May 2026.\nNEXT: It runs from 7:00 to 23:00."), max_rounds=1
    )
    assert (answer.claims[0].checked, answer.background, answer.next_step, len(answer.unverified)) == (
        "supported",
        [],
        None,
        1,
    )


def test_a_general_concept_is_explained_apart_from_the_feeds(ask):
    answer = ask(says("BACKGROUND: Photosynthesis turns light into sugar."), question="What is photosynthesis?")
    assert (answer.status, answer.claims, answer.background) == (
        "no_answer",
        [],
        ["Photosynthesis turns light into sugar."],
    )


def test_the_users_filter_holds_for_the_models_calls(samples, ask, model):
    tram = samples.search("tram opening")[0]["article_id"]
    ask(
        calls(call(query="tram"), call("read", "r", article_id=tram)),
        GOOD,
        asking=Asking(NOW, source="The Orrery"),
        max_rounds=2,
    )
    assert [result["status"] for result in model.results()] == ["not_found", "not_found"]


def test_a_header_carries_no_claim(ask):
    answer = ask(says("| Tram is cancelled | Mayor arrested |\n|---|---|\n| Tram stops | 14 [p1] |"), max_rounds=1)
    assert answer.answer == "| | |\n| --- | --- |\n| Tram stops | 14 [1] |"


@pytest.mark.parametrize("yes", ["Yes.", "可以。"])
def test_a_bare_yes_is_an_inference(ask, yes):
    assert [each.text for each in ask(says(f"{yes} {TRUE} [p1]")).inferences] == [yes]
