"""Choose a home's chat model: list a server's, try one, and save what works."""

import os
from typing import Any, NamedTuple

from feedask.assistant.agent.provider.client import OPENAI_URL, ModelClient
from feedask.assistant.agent.provider.probe import probe
from feedask.assistant.agent.provider.replies import ModelError
from feedask.errors import FeedaskError, UsageError, suggestion
from feedask.messages import Message
from feedask.settings import Home, Settings
from feedask.text.plain import is_web_link


class Provider(NamedTuple):
    base_url: str
    needs_key: bool = True
    extra_body: dict[str, Any] | None = None


PROVIDERS = {
    "openai": Provider(OPENAI_URL),
    # Thinking would use up the reply's cap, and Qwen allows it only in a streamed reply.
    "deepseek": Provider("https://api.deepseek.com/v1", extra_body={"thinking": {"type": "disabled"}}),
    "qwen": Provider("https://dashscope.aliyuncs.com/compatible-mode/v1", extra_body={"enable_thinking": False}),
    "gemini": Provider("https://generativelanguage.googleapis.com/v1beta/openai/"),
    "openrouter": Provider("https://openrouter.ai/api/v1"),
    "mistral": Provider("https://api.mistral.ai/v1"),
    "ollama": Provider("http://localhost:11434/v1", needs_key=False),
    "llama.cpp": Provider("http://localhost:8080/v1", needs_key=False),
    "vllm": Provider("http://localhost:8000/v1", needs_key=False),
}


def find_provider(name_or_address: str) -> Provider:
    if is_web_link(name_or_address):
        return Provider(name_or_address.removesuffix("/chat/completions"), needs_key=False)
    if name_or_address.lower() not in PROVIDERS:
        raise UsageError(
            Message("unknown_provider", name=name_or_address, hint=suggestion(name_or_address.lower(), PROVIDERS))
        )
    return PROVIDERS[name_or_address.lower()]


def known_key(settings: Settings, provider: Provider) -> str | None:
    """A key goes only to the address that it was set for, or to any if it was set with none."""
    is_same_server = (settings.base_url or OPENAI_URL).rstrip("/") == provider.base_url.rstrip("/")
    is_for_this_command = not os.environ.get("FEEDASK_BASE_URL") and not os.environ.get("FEEDASK_MODEL")
    if is_same_server and settings.api_key:
        return settings.api_key
    from_openai = os.environ.get("OPENAI_API_KEY") if provider.base_url == OPENAI_URL else None
    return (os.environ.get("FEEDASK_API_KEY") if is_for_this_command else None) or from_openai


def list_models(provider: Provider, key: str | None) -> list[str]:
    try:
        return ModelClient("", provider.base_url, key, Settings()).list_models()
    except ModelError as error:
        raise FeedaskError(Message("cannot_list_models", cause=error.args[0])) from error


def choose_model(home: Home, provider: Provider, model: str, key: str | None) -> bool:
    """Try it, and save it only if it replies. Returns whether it called the tool."""
    client = ModelClient(model, provider.base_url, key, Settings(extra_body=provider.extra_body or {}))
    has_called = probe(client)
    extra_body = dict(provider.extra_body or {})
    if client.needs_no_effort and not client.calls_as_text:
        extra_body["reasoning_effort"] = "none"
    saved = home.saved_settings()
    if saved.fallback_model and not saved.fallback_base_url and (saved.base_url or OPENAI_URL) != provider.base_url:
        # The fallback was on the old server, and stays there.
        home.save_settings(
            fallback_base_url=saved.base_url or OPENAI_URL, fallback_api_key=saved.fallback_api_key or saved.api_key
        )
    is_the_same_model = (saved.model, saved.base_url) == (model, provider.base_url)
    prices = {} if is_the_same_model else {"input_price": None, "output_price": None}
    home.save_settings(
        model=model,
        base_url=provider.base_url,
        api_key=key,
        tool_calls="text" if client.calls_as_text else None,
        cap_field=client.cap_field,
        extra_body=extra_body or None,
        **prices,
    )
    return has_called
