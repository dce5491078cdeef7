"""The conversation with the model, kept in a form that can be sent to any server and shortened to fit."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.prompting import prompt
from feedask.assistant.agent.provider.replies import Reply
from feedask.assistant.search.registry import REGISTRY
from feedask.text.plain import shorten

ChatMessage = dict[str, Any]
SHORT_TEXT = 100


@dataclass
class Turn:
    reply: Reply
    server: object
    results: list[dict[str, Any]] = field(default_factory=list)  # One for each call, in order.
    notice: str = ""


@dataclass
class Transcript:
    system: str
    question: str
    history: str
    first_results: dict[str, Any]
    ledger: Ledger
    turns: list[Turn] = field(default_factory=list)

    def add(self, reply: Reply, server: object) -> Turn:
        """Some servers send no call ids, or the same one twice, and each must get exactly one result."""
        used = {call.id for turn in self.turns for call in turn.reply.calls}
        for call in reply.calls:
            while not call.id or call.id in used:
                call.id = secrets.token_hex(5)[:9]  # Mistral takes nine letters and digits, and nothing else.
            used.add(call.id)
        self.turns.append(Turn(reply, server))
        return self.turns[-1]

    def messages(self, server: object, *, as_text: bool, is_last: bool) -> list[ChatMessage]:
        system = self.system
        if as_text and not is_last:
            system += prompt("text_tools", tools=dump([tool["function"] for tool in REGISTRY.for_model()]))
        opening = prompt("question", history=self.history, results=dump(self.first_results), question=self.question)
        messages = [{"role": "system", "content": system}, {"role": "user", "content": opening}]
        for turn in self.turns:
            # Gemini and DeepSeek refuse a native call that lacks their own signature or reasoning.
            is_own = turn.server is server
            messages += _messages(turn, is_own, as_text or turn.reply.calls_are_text or not is_own)
            _tell(messages, turn.notice)
        if is_last and not (self.turns and self.turns[-1].notice):
            _tell(messages, prompt("last"))
        return messages

    def shorten_oldest(self) -> bool:
        """Cut the texts of the oldest result that is still whole. Says whether there was one."""
        for result in (self.first_results, *(result for turn in self.turns for result in turn.results)):
            if result.get("results") and "shortened" not in result:
                result["results"] = [
                    each | {"text": shorten(each.get("text", ""), SHORT_TEXT)} for each in result["results"]
                ]
                result["shortened"] = prompt("shortened")
                self.ledger.in_view -= {each["ref"] for each in result["results"]}
                return True
        return False


def dump(value: object) -> str:
    """With < escaped, an article cannot close the tag that it stands in, or spell a chat template's control token."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def _tell(messages: list[ChatMessage], notice: str) -> None:
    """Some chat templates refuse two user messages in a row, and Mistral's one straight after a tool's."""
    if notice and messages[-1]["role"] == "user":
        messages[-1]["content"] += f"\n\n{notice}"
    elif notice and messages[-1]["role"] == "tool":
        messages[-1]["content"] = dump(json.loads(messages[-1]["content"]) | {"from_the_user": notice})
    elif notice:
        messages.append({"role": "user", "content": notice})


def _messages(turn: Turn, is_same_server: bool, as_text: bool) -> Iterator[ChatMessage]:
    reply = turn.reply
    said: ChatMessage = {"role": "assistant", "content": reply.text or "…"}
    if is_same_server:
        said |= reply.reasoning
    # Ollama rejects a history in which a call's arguments are not a JSON object.
    calls = [(call, call.arguments if isinstance(call.arguments, dict) else {}) for call in reply.calls]
    if not calls:
        yield said
    elif as_text:
        yield said | {
            "content": "".join(f"<tool_call>{dump({'name': c.name, 'arguments': a})}</tool_call>" for c, a in calls)
        }
        yield {
            "role": "user",
            "content": "\n".join(f"<tool_response>{dump(result)}</tool_response>" for result in turn.results),
        }
    else:
        listed = [
            {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": dump(a)}} | c.extra
            for c, a in calls
        ]
        yield said | {"content": reply.text, "tool_calls": listed}
        for call, result in zip(reply.calls, turn.results, strict=True):
            yield {"role": "tool", "tool_call_id": call.id, "content": dump(result)}
