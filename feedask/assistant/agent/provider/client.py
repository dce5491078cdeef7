"""One chat request through the openai SDK, which a deadline or a cancellation ends by closing the connection."""

import asyncio
import os
import threading
import time
from typing import Any
from urllib.parse import urlsplit

import openai

from feedask.assistant.agent.budget import Allowance
from feedask.assistant.agent.provider.prices import Pricing
from feedask.assistant.agent.provider.replies import ModelError, Reply, classify, parse_json, read_reply
from feedask.errors import UsageError
from feedask.messages import Message
from feedask.settings import Settings
from feedask.text.dates import seconds_to_wait
from feedask.text.plain import is_web_link

OPENAI_URL = "https://api.openai.com/v1"
POLL_SECONDS = 0.05


class ModelClient:
    def __init__(
        self, model: str, base_url: str | None, api_key: str | None, settings: Settings, *, is_first: bool = True
    ) -> None:
        self.model, self._base_url = model, base_url or OPENAI_URL
        if not is_web_link(self._base_url):
            raise UsageError(Message("bad_base_url"))
        self._is_openai = urlsplit(self._base_url)[:2] == urlsplit(OPENAI_URL)[:2]
        self._api_key = api_key or (os.environ.get("OPENAI_API_KEY") if self._is_openai else None)
        if self._api_key and not (self._api_key.isascii() and self._api_key.isprintable()):
            raise UsageError(Message("bad_api_key"))
        # OpenAI's reasoning models refuse max_tokens, and DeepSeek and Ollama ignore max_completion_tokens.
        usual_cap = "max_completion_tokens" if self._is_openai else "max_tokens"
        self._cap_field = settings.cap_field if is_first and settings.cap_field != "auto" else usual_cap
        self._extra_body = settings.extra_body if is_first else {}
        self.pricing = Pricing(
            model, self._base_url, (settings.input_price, settings.output_price) if is_first else (None, None)
        )

    def complete(
        self,
        messages: list[dict[str, Any]],
        tools: list[dict[str, Any]],
        allowance: Allowance,
        cancelled: threading.Event,
    ) -> Reply:
        if self._is_openai and not self._api_key:
            raise ModelError("fatal", "no API key is set; set FEEDASK_API_KEY, or FEEDASK_BASE_URL for another server")
        request = {"model": self.model, "messages": messages, self._cap_field: allowance.reply_tokens} | (
            {"tools": tools} if tools else {}
        )
        return asyncio.run(self._within(request, allowance.seconds, cancelled))

    async def _within(self, request: dict[str, Any], seconds: float, cancelled: threading.Event) -> Reply:
        """The SDK's timeout is for each chunk, and a server that drips keep-alives never trips it."""
        deadline, sending = time.monotonic() + seconds, asyncio.create_task(self._send(request))
        while not sending.done():
            if cancelled.is_set() or time.monotonic() >= deadline:
                raise ModelError("cancelled" if cancelled.is_set() else "time")  # asyncio.run then cancels the task.
            await asyncio.wait([sending], timeout=min(POLL_SECONDS, deadline - time.monotonic()))
        return sending.result()

    async def _send(self, request: dict[str, Any]) -> Reply:
        # The key and address are always passed, or the SDK would take OpenAI's from the environment.
        key, host = self._api_key or "none", urlsplit(self._base_url).hostname
        private = {} if self._is_openai else {"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()}
        async with openai.AsyncOpenAI(
            api_key=key, base_url=self._base_url, max_retries=0, timeout=openai.Timeout(None, connect=10)
        ) as sdk:
            try:
                raw = await sdk.chat.completions.with_raw_response.create(
                    **request, extra_body=self._extra_body, extra_headers=private
                )
                return read_reply(self._parse(raw.text), self.model)
            except openai.APIStatusError as error:
                wait = seconds_to_wait(error.response.headers.get("retry-after", ""), time.time())
                raise classify(error.status_code, self._parse(error.response.text), self.model, wait) from error
            except openai.APIError as error:
                raise ModelError("transient", f"cannot reach the model's server at {host}") from error

    def _parse(self, body: str) -> object:
        """Servers echo a refused key, and it must reach no answer or trace."""
        body = body.replace(self._api_key, "***") if self._api_key and len(self._api_key) > 7 else body
        return parse_json(body) or body


def configured_clients(settings: Settings) -> list[ModelClient]:
    """The model, then its fallback. A key never goes to an address other than the one it was set for."""
    clients = [ModelClient(settings.model, settings.base_url, settings.api_key, settings)] if settings.model else []
    if clients and settings.fallback_model:
        key = settings.fallback_api_key or (
            settings.api_key if settings.fallback_base_url in (None, settings.base_url) else None
        )
        clients.append(
            ModelClient(
                settings.fallback_model, settings.fallback_base_url or settings.base_url, key, settings, is_first=False
            )
        )
    return clients
