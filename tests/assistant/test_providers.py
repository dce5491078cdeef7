"""One test for each way in which compatible servers differ. Replies are not streamed, so stream quirks cannot arise."""

import json

import pytest

from feedask.assistant.agent.provider.client import ModelClient
from feedask.assistant.agent.provider.prices import Pricing
from feedask.settings import Settings
from tests.assistant.scripts import GOOD, QUESTION, SEARCH, TRUE, assert_quoted_fallback
from tests.support import call, calls, item, refuses, says

TEXT_CALL = '<tool_call>{"name": "search", "arguments": {"query": "ferry"}}</tool_call>'


def echoed(model):
    return next(message for message in model.requests[-1]["messages"] if message["role"] == "assistant")


def test_the_sdk_does_not_retry_behind_the_budget(ask, model):
    ask(refuses(500), max_rounds=1)
    assert len(model.seen) == 1


def test_openais_credentials_go_to_no_other_host(ask, model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "real-secret")
    ask(GOOD)
    assert "real-secret" not in str(model.seen[0].headers)


def test_openai_gets_its_own_key_and_cap_field(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "real-secret")
    client = ModelClient("gpt-4o", None, None, Settings())
    assert (client._api_key, client.cap_field) == ("real-secret", "max_completion_tokens")


def test_no_tool_choice_temperature_or_effort_is_sent(ask, model):
    ask(GOOD)
    assert set(model.requests[0]) == {"model", "messages", "tools", "max_tokens"}


def test_the_cap_field_and_extra_body_are_settings(ask, model):
    ask(GOOD, cap_field="max_completion_tokens", extra_body={"enable_thinking": False})
    assert (model.requests[0]["max_completion_tokens"], model.requests[0]["enable_thinking"]) == (2000, False)


@pytest.mark.parametrize(
    "reasoning",
    [
        {"reasoning_content": "hm"},
        {"reasoning": "hm"},
        {"reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}]},
    ],
    ids=["deepseek", "ollama and vllm", "openrouter"],
)
def test_reasoning_goes_back_under_the_name_it_came_with(ask, model, reasoning):
    ask(calls(call(query="ferry"), **reasoning), GOOD)
    assert reasoning.items() <= echoed(model).items()


def test_geminis_thought_signature_goes_back(ask, model):
    extra = {"extra_content": {"vertex": {"thought_signature": "abc"}}}
    ask(calls(call(query="ferry", extra=extra)), GOOD)
    assert extra.items() <= echoed(model)["tool_calls"][0].items()


def test_ollama_never_sees_broken_arguments_again(ask, model):
    ask(calls(call(arguments='{"query": "fer')), GOOD)
    assert echoed(model)["tool_calls"][0]["function"]["arguments"] == "{}"


def test_geminis_calls_with_finish_reason_stop_and_no_ids(ask, model):
    ask(calls(call(id="", query="ferry"), call(id="", query="comet"), finish="stop"), GOOD)
    assert len({each["id"] for each in echoed(model)["tool_calls"]} - {""}) == len(model.results()) == 2


@pytest.mark.parametrize("arguments", [{"limit": 2}, None, ""], ids=["object", "null", "empty"])
def test_arguments_that_are_no_json_text(ask, model, arguments):
    ask(calls(call("recent", arguments=arguments)), GOOD)
    assert model.results()[0]["status"] == "found"


@pytest.mark.parametrize(
    "reply",
    [says(TEXT_CALL), says(None, reasoning=f"I will look. {TEXT_CALL}", tool_calls=[])],
    ids=["content", "reasoning"],
)
def test_vllms_calls_left_as_text_are_run(ask, model, reply):
    assert ask(reply, GOOD).answer == f"{TRUE} [1]"
    assert "Petrel" in model.requests[1]["messages"][-1]["content"].partition("<tool_response>")[2]


def test_a_text_call_that_cannot_be_parsed_is_asked_for_again(ask, model):
    assert ask(says("<tool_call>{oops"), says(TEXT_CALL), GOOD, tool_calls="text").usage.tool_calls == 2
    assert "could not be read" in model.requests[1]["messages"][-1]["content"]


def test_a_server_without_native_tools_gets_them_in_the_prompt(ask, model):
    assert ask(refuses(400, "gemma does not support tools"), GOOD).status == "answered"
    assert ("tools" in model.requests[1], "<tool_call>" in model.requests[1]["messages"][0]["content"]) == (False, True)


@pytest.mark.parametrize(
    "thought", ["<think>It has 99 stops.</think>", "It has 99 stops.</think>\n"], ids=["whole", "closing tag only"]
)
def test_qwens_thinking_is_stripped(ask, thought):
    answer = ask(says(f"{thought}{TRUE} [p1]"))
    assert (answer.answer, answer.unverified) == (f"{TRUE} [1]", [])


def test_content_as_a_list_of_parts(ask):
    assert ask(says([{"type": "text", "text": f"{TRUE} [p1]"}])).status == "answered"


def test_what_was_cut_off_is_neither_run_nor_shown(ask):
    answer = ask(calls(call(query="ferry"), finish="length"), says(f"{TRUE} [p1] And", "length"))
    assert_quoted_fallback(answer, "model_error", "cut off")
    assert answer.usage.tool_calls == 1


def test_missing_usage_is_estimated_and_said(ask):
    answer = ask(says(f"{TRUE} [p1]", usage={}))
    assert (answer.usage.tokens > 500, "estimates" in answer.notes[0]) == (True, True)


def test_thinking_left_out_of_completion_tokens_is_counted(ask):
    usage = {"prompt_tokens": 900, "completion_tokens": 10, "total_tokens": 1500}
    assert ask(GOOD | {"usage": usage}, max_rounds=1).usage.tokens == 1500


def test_openrouters_reported_cost_beats_any_price_and_bounds_the_next_request(ask):
    answer = ask(SEARCH | {"usage": {"prompt_tokens": 1200, "completion_tokens": 10, "cost": 0.03}}, input_price=0.1)
    assert (answer.usage.cost_usd, answer.stop_reason, answer.usage.rounds) == (0.03, "cost", 1)


def test_ollamas_silent_truncation_is_noticed(samples, ask):
    samples.put(long=[item("Otters", "<p>An otter swims by the weir again.</p>" * 600)])
    answer = ask(calls(call(query="otter", limit=10), call("read", "r", article_id=61)), GOOD)
    assert any("OLLAMA_CONTEXT_LENGTH" in note for note in answer.notes)


@pytest.mark.parametrize(
    "phrase",
    [
        "exceeds the context window",
        "maximum context length",
        "input token count",
        "Range of input length",
        "exceeds the available context size",
    ],
)
def test_context_overflow_is_retried_shorter(ask, model, phrase):
    assert ask(refuses(400, phrase), GOOD).status == "answered"
    assert len(model.seen[1].body) < len(model.seen[0].body)


FATAL = {
    "wrong key": (refuses(401, "Incorrect API key provided"), "API key was refused"),
    "wrong model": (refuses(404, code="model_not_found"), "does not know the model 'scripted'"),
    "openai 429 for an empty account": (refuses(429, code="insufficient_quota"), "no credit"),
    "402": (refuses(402), "no credit"),
    "gemini error as a list": (
        (400, {}, json.dumps([{"error": {"message": "API key not valid"}}]).encode()),
        "API key was refused",
    ),
    "openrouter error with 200": (
        {"error": {"code": 400, "message": "Provider error", "metadata": {"raw": "the real cause"}}},
        "the real cause",
    ),
    "deepseek moderation": (refuses(400, "Content Exists Risk"), "content filter"),
    "qwen moderation": (refuses(400, code="DataInspectionFailed"), "content filter"),
    "content_filter": (says("", "content_filter"), "content filter"),
}


@pytest.mark.parametrize("name", FATAL)
def test_what_a_retry_cannot_mend_is_said_plainly_and_sent_once(ask, model, name):
    assert_quoted_fallback(ask(FATAL[name][0]), "model_error", FATAL[name][1])
    assert len(model.seen) == 1


@pytest.mark.parametrize("reply", [{}, {"choices": None}, says(None, "error"), b"<html>Gateway</html>"], ids=str)
def test_a_reply_with_no_answer_in_it_is_tried_again(ask, reply):
    assert ask(reply, GOOD).status == "answered"


def test_a_server_that_is_down(samples, model):
    settings = model.script(GOOD)
    model.close()
    assert_quoted_fallback(samples.ask(QUESTION, max_rounds=1, **settings), "model_error", "cannot reach")


NO_EFFORT = refuses(400, "Function tools with reasoning_effort are not supported for gpt-6 in /v1/chat/completions.")
BUSY = refuses(500, headers={"retry-after": "0"})


def test_gpt_6_gets_its_tools_with_no_effort_and_then_as_text(ask, model):
    assert ask(NO_EFFORT, NO_EFFORT, GOOD).status == "answered"
    assert (model.requests[1]["reasoning_effort"], "tools" in model.requests[2]) == ("none", False)


def test_a_fallback_gets_another_servers_turns_as_text_and_its_own_extra_body(ask, other_model):
    fallback = {f"fallback_{key}": value for key, value in other_model.script(GOOD).items()}
    assert ask(SEARCH, BUSY, fallback_extra_body={"thinking": False}, **fallback).status == "answered"
    request = other_model.requests[0]
    assert not any(message["role"] == "tool" or "tool_calls" in message for message in request["messages"])
    assert (request["thinking"], "Petrel" in str(request)) == (False, True)


def test_mistral_never_gets_a_user_message_straight_after_a_tool_message(ask, model):
    ask(SEARCH, GOOD, max_rounds=2)
    assert "tool user" not in " ".join(message["role"] for message in model.requests[1]["messages"])
    assert "No more tools" in str(model.requests[1])


def test_openrouters_upstream_cost_counts_with_ones_own_key(ask):
    usage = {"prompt_tokens": 900, "completion_tokens": 9, "cost": 0, "is_byok": True}
    usage |= {"cost_details": {"upstream_inference_cost": 0.02}}
    assert ask(GOOD | {"usage": usage}, max_rounds=1).usage.cost_usd == 0.02


def test_geminis_prohibited_content_is_named_and_sent_once(ask, model):
    answer = ask({"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]})
    assert_quoted_fallback(answer, "model_error", "content filter")
    assert len(model.seen) == 1


def test_qwens_throttle_is_retried(ask):
    throttled = refuses(429, "Allocated quota exceeded", {"retry-after": "0"}, code="insufficient_quota")
    assert ask(throttled, GOOD).status == "answered"


def test_azures_gpt_5_gets_the_other_cap_field(ask, model):
    assert ask(refuses(400, "Unsupported parameter: 'max_tokens' is not supported"), GOOD).status == "answered"
    assert ("max_tokens" in model.requests[1], "max_completion_tokens" in model.requests[1]) == (False, True)


def test_a_404_keeps_its_cause(ask):
    assert_quoted_fallback(ask(refuses(404, "No endpoints match your data policy")), "model_error", "data policy")


def test_gnomes_socks_proxy_is_no_traceback(ask, other_server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", other_server.url.replace("http", "socks"))
    assert ask(GOOD).status == "answered"


def test_a_local_model_is_not_priced_as_openais():
    assert Pricing("gpt-4", "http://localhost:8080/v1").price is None


def test_openais_custom_headers_go_to_no_other_host(ask, model, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: real-secret")
    ask(GOOD)
    assert "real-secret" not in str(model.seen[0].headers)


def test_the_model_command_lists_tries_a_tool_call_and_saves_privately(shelf, cli, model, monkeypatch):
    address = model.script(SEARCH)["base_url"]
    model.routes["/v1/models"] = json.dumps({"data": [{"id": "small"}, {"id": "big"}]}).encode()
    monkeypatch.setenv("FEEDASK_API_KEY", "a-secret-key")
    assert cli("model", address, "--json").json["models"] == ["big", "small"]
    assert cli("model", address, "small").code == 0
    request, saved = json.loads(model.seen[-1].body), shelf.home.saved_settings()
    assert (len(request["tools"]), request["max_tokens"] >= 1000) == (3, True)
    assert (saved.model, saved.api_key, shelf.home.settings_file.stat().st_mode & 0o77) == ("small", "a-secret-key", 0)


def test_the_model_command_saves_nothing_that_fails(shelf, cli, model):
    ran = cli("model", model.script(refuses(401))["base_url"], "small")
    assert (ran.code, "key was refused" in ran.err, shelf.home.settings().model) == (1, True, None)
