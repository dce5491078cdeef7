"""Read what a server sent back. The SDK does not validate replies, and servers differ, so nothing is trusted."""

import json
import math
import re
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from feedask.messages import Message
from feedask.text.plain import one_line, printable, shorten

MAX_CALLS = 32
_THINKING = re.compile(r"^.*</think>|<think>.*$", re.DOTALL)
_TEXT_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|(?=<tool_call>)|$)", re.DOTALL)
_REASONING = ("reasoning_content", "reasoning", "reasoning_details")
_OVERFLOW = (
    "exceeds the context window|maximum context length|input token count|range of input length|available context size"
)


@dataclass
class Call:
    id: str
    name: str
    arguments: object  # None where they are not valid JSON.
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass
class Reply:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    calls_are_text: bool = False
    reasoning: dict[str, Any] = field(default_factory=dict)  # Goes back unchanged, to the same server only.
    problem: str | None = None  # The notice that it earns: cut_off or bad_call.
    is_withheld: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None


class Failure(StrEnum):
    TRANSIENT = auto()  # Worth another try.
    OVERFLOW = auto()  # The prompt is too long.
    NO_TOOLS = auto()
    EFFORT = auto()  # Tools are refused at this reasoning effort.
    CAP_FIELD = auto()  # The cap on the reply's length has another name here.
    FATAL = auto()
    TIME = auto()
    CANCELLED = auto()


class ModelError(Exception):
    def __init__(self, kind: Failure, cause: str = "", retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.kind = kind
        self.retry_after = retry_after


def estimate_tokens(value: object) -> int:
    """On the high side: English has about four bytes to a token, and a Chinese character is three bytes."""
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace")) // 3 + 1


def read_reply(body: object, model: str) -> Reply:
    choice = _at(body, "choices", 0)
    if error := _at(body, "error") or _at(choice, "error"):  # OpenRouter reports failures with HTTP 200.
        code = _at(error, "code")
        raise classify(code if isinstance(code, int) else 502, error, model)
    message, finish = _at(choice, "message"), _at(choice, "finish_reason")
    is_withheld = str(finish).startswith("content_filter")  # Gemini adds its reason, and sends no message.
    if is_withheld and not isinstance(message, dict):
        message = {}
    if not isinstance(message, dict):
        raise ModelError(Failure.TRANSIENT, Message("not_a_completion"))
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(str(_at(part, "text") or "") for part in content)
    reply = Reply(printable(_THINKING.sub("", content)).strip() if isinstance(content, str) else "")
    reply.reasoning = {name: message[name] for name in _REASONING if message.get(name) is not None}
    reply.is_withheld = is_withheld
    _read_usage(reply, _at(body, "usage"))
    if isinstance(calls := message.get("tool_calls"), list) and calls:
        reply.calls = [_native_call(call) for call in calls[:MAX_CALLS]]
    elif written := _TEXT_CALL.findall(reply.text or " ".join(map(str, reply.reasoning.values()))):
        parsed = list(map(parse_json, written[:MAX_CALLS]))
        reply.calls = [
            Call("", str(_at(call, "name")), _arguments(_at(call, "arguments"))) for call in parsed if _at(call, "name")
        ]
        reply.calls_are_text = True
        reply.problem = None if len(reply.calls) == len(parsed) else "bad_call"
    if finish in ("length", "error") or not (reply.text or reply.calls or reply.problem):
        reply.problem = "cut_off"
    return reply


def _read_usage(reply: Reply, usage: object) -> None:
    def amount(*path: str) -> float | None:
        value = _at(usage, *path)
        return value if isinstance(value, int | float) and 0 <= value < math.inf else None

    reply.input_tokens, reply.cost = int(amount("prompt_tokens") or 0), amount("cost")
    # With the user's own provider key, OpenRouter's cost is only its fee. Otherwise the two are the same sum.
    if (upstream := amount("cost_details", "upstream_inference_cost")) and (_at(usage, "is_byok") or not reply.cost):
        reply.cost = (reply.cost or 0) + upstream
    # Some gateways leave thinking out of completion_tokens.
    reply.output_tokens = int(max(amount("completion_tokens") or 0, (amount("total_tokens") or 0) - reply.input_tokens))


def _native_call(call: object) -> Call:
    extra = {"extra_content": content} if (content := _at(call, "extra_content")) else {}
    name = printable(str(_at(call, "function", "name") or "unnamed"))
    return Call(printable(str(_at(call, "id") or "")), name, _arguments(_at(call, "function", "arguments")), extra)


def _arguments(given: object) -> object:
    value = parse_json(given) if isinstance(given, str) and given.strip() else given or {}
    return parse_json(printable(json.dumps(value, ensure_ascii=False)))


def parse_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _at(value: Any, *path: str | int) -> Any:
    for step in path:
        try:
            value = None if isinstance(value, str) else value[step]
        except (LookupError, TypeError):
            return None
    return value


def classify(status: int, body: object, model: str, retry_after: float | None = None) -> ModelError:
    error = _at(body, 0, "error") or _at(body, "error") or body  # Gemini's is a list.
    detail = shorten(one_line(str(_at(error, "metadata", "raw") or _at(error, "message") or error or "")), 300)
    said = f"{detail} {_at(error, 'code')} {_at(error, 'type')}".lower()
    if status == 401 or re.search("api.key (?:is )?(?:not valid|invalid)|invalid.api.key", said):
        return ModelError(Failure.FATAL, Message("key_refused", status=status))
    # Qwen throttles by the minute under the code that OpenAI has for an empty account.
    is_throttled = re.search("allocated quota exceeded|token-limit|throttling|rate.?limit|per minute", said)
    if status == 402 or ("insufficient_quota" in said and not is_throttled):
        return ModelError(Failure.FATAL, Message("no_credit"))
    if re.search(_OVERFLOW, said):
        return ModelError(Failure.OVERFLOW, Message("prompt_too_long"))
    if re.search("content exists risk|data_?inspection_?failed", said):
        return ModelError(Failure.FATAL, Message("articles_filtered"))
    if "tools with reasoning_effort are not supported" in said:
        return ModelError(Failure.EFFORT, detail)
    is_unsupported = status == 400 and re.search("unsupported|not supported|unrecognized", said)
    if is_unsupported and re.search("max_(?:completion_)?tokens", said):
        return ModelError(Failure.CAP_FIELD, detail)
    if re.search("support tool|tools? (?:use )?(?:is |are )?not supported|tool.call.parser|--jinja", said):
        return ModelError(Failure.NO_TOOLS, detail)
    is_model_missing = status == 404 and re.search("model.*(?:not found|not exist)", said)
    if is_model_missing or re.search("model.not.(?:found|exist)|not a valid model", said):
        return ModelError(Failure.FATAL, Message("unknown_model", model=model, status=status, detail=detail))
    kind = Failure.TRANSIENT if status in (408, 409, 429) or status >= 500 else Failure.FATAL
    cause = Message("server_said_404" if status == 404 else "server_said", status=status, detail=detail)
    return ModelError(kind, cause, retry_after)
