"""One chat request through the openai SDK, which a deadline or a cancellation ends by closing the connection."""

import asyncio
import os
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx
import httpx2
import openai

from feedask.assistant.agent.budget import Allowance
from feedask.assistant.agent.provider.prices import Pricing
from feedask.assistant.agent.provider.replies import Failure, ModelError, Reply, classify, parse_json, read_reply
from feedask.errors import UsageError
from feedask.messages import Message
from feedask.proxies import proxy_for
from feedask.settings import Settings
from feedask.text.dates import seconds_to_wait
from feedask.text.plain import is_web_link, one_line

OPENAI_URL = "https://api.openai.com/v1"
POLL_SECONDS = 0.05
LIST_SECONDS = 20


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
        self.calls_as_text = settings.tool_calls == "text"
        self.needs_no_effort = False
        self._has_tried_other_cap = False
        self.cap_field = settings.cap_field if is_first and settings.cap_field != "auto" else usual_cap
        is_same_server = is_first or settings.fallback_base_url in (None, settings.base_url)
        own_body = settings.extra_body if is_first else settings.fallback_extra_body
        self._extra_body = own_body or (settings.extra_body if is_same_server else {})
        own_prices = (settings.input_price, settings.output_price) if is_first else (None, None)
        self.pricing = Pricing(model, self._base_url, own_prices)

    def adapt_to(self, error: ModelError) -> bool:
        """Change what the server has refused, and say whether anything was left to change."""
        if error.kind is Failure.EFFORT and not self.needs_no_effort:
            self.needs_no_effort = True  # As its message says: from GPT-5.6, tools need the effort "none".
        elif error.kind in (Failure.EFFORT, Failure.NO_TOOLS) and not self.calls_as_text:
            self.calls_as_text = True
        elif error.kind is Failure.CAP_FIELD and not self._has_tried_other_cap:
            self._has_tried_other_cap = True
            self.cap_field = "max_completion_tokens" if self.cap_field == "max_tokens" else "max_tokens"
        else:
            return False
        return True

    def list_models(self) -> list[str]:
        async def fetch() -> list[str]:
            async with self._connected() as sdk, asyncio.timeout(LIST_SECONDS):
                listed = self._parse((await sdk.models.with_raw_response.list(extra_headers=self._withheld())).text)
            models = listed.get("data") if isinstance(listed, dict) else listed
            if not isinstance(models, list):
                return []
            return sorted(one_line(str(each.get("id"))) for each in models if isinstance(each, dict))

        try:
            return asyncio.run(fetch())
        except TimeoutError:
            raise ModelError(Failure.TIME, Message("no_reply_in_time")) from None

    def complete(
        self,
        messages: list[dict[str, Any]],
        tools: list[dict[str, Any]],
        allowance: Allowance,
        cancelled: threading.Event,
    ) -> Reply:
        if self._is_openai and not self._api_key:
            raise ModelError(Failure.FATAL, Message("no_api_key"))
        request = {"model": self.model, "messages": messages, self.cap_field: allowance.reply_tokens}
        if tools:
            request["tools"] = tools
        return asyncio.run(self._within(request, allowance.seconds, cancelled))

    async def _within(self, request: dict[str, Any], seconds: float, cancelled: threading.Event) -> Reply:
        """The SDK's timeout is for each chunk, and a server that drips keep-alives never trips it."""
        deadline, sending = time.monotonic() + seconds, asyncio.create_task(self._send(request))
        while not sending.done():
            if cancelled.is_set() or time.monotonic() >= deadline:
                # asyncio.run then cancels the task.
                raise ModelError(Failure.CANCELLED if cancelled.is_set() else Failure.TIME)
            await asyncio.wait([sending], timeout=min(POLL_SECONDS, deadline - time.monotonic()))
        return sending.result()

    async def _send(self, request: dict[str, Any]) -> Reply:
        effort = {"reasoning_effort": "none"} if self.needs_no_effort and "tools" in request else {}
        async with self._connected() as sdk:
            raw = await sdk.chat.completions.with_raw_response.create(
                **request, extra_body=self._extra_body | effort, extra_headers=self._withheld()
            )
        return read_reply(self._parse(raw.text), self.model)

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[openai.AsyncOpenAI]:
        url = httpx.URL(self._base_url)
        try:
            # With a transport of ours, the SDK does not read the environment's proxies, some of which it rejects.
            proxy = None if url.host in ("localhost", "127.0.0.1", "::1") else proxy_for(url)
            transport = httpx2.AsyncHTTPTransport(proxy=proxy)
        except ValueError as error:
            raise ModelError(Failure.FATAL, Message("bad_proxy")) from error
        # The key and address are always passed, or the SDK would take OpenAI's from the environment.
        async with openai.AsyncOpenAI(
            api_key=self._api_key or "none",
            base_url=self._base_url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
            http_client=openai.DefaultAsyncHttpxClient(transport=transport),
        ) as sdk:
            try:
                yield sdk
            except openai.APIStatusError as error:
                wait = seconds_to_wait(error.response.headers.get("retry-after", ""), time.time())
                raise classify(error.status_code, self._parse(error.response.text), self.model, wait) from error
            except openai.APIError as error:
                raise ModelError(Failure.TRANSIENT, Message("server_unreachable", host=url.host)) from error

    def _withheld(self) -> dict[str, Any]:
        """The SDK adds headers from OpenAI's variables, which no other host may get."""
        if self._is_openai:
            return {}
        custom = (line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
        omitted = dict.fromkeys(filter(None, ["OpenAI-Organization", "OpenAI-Project", *custom]), openai.Omit())
        return omitted | {"Authorization": f"Bearer {self._api_key or 'none'}"}

    def _parse(self, body: str) -> object:
        """Servers echo a refused key, and it must reach no answer or trace."""
        body = body.replace(self._api_key, "***") if self._api_key and len(self._api_key) > 7 else body
        return parse_json(body) or body


def configured_clients(settings: Settings) -> list[ModelClient]:
    """The model, then its fallback. A key never goes to an address other than the one it was set for."""
    if not settings.model:
        return []
    first = ModelClient(settings.model, settings.base_url, settings.api_key, settings)
    if not settings.fallback_model:
        return [first]
    address = settings.fallback_base_url or settings.base_url
    key = settings.fallback_api_key or (settings.api_key if address == settings.base_url else None)
    return [first, ModelClient(settings.fallback_model, address, key, settings, is_first=False)]
