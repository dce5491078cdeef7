"""Every string that a user sees, from en.toml and zh.toml. Their tables only group the keys, which are unique."""

import re
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Self

LANGUAGES = ("en", "zh")


@cache
def _tables(language: str) -> dict[str, dict[str, str]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text("utf-8"))


@cache
def catalogue(language: str) -> dict[str, str]:
    return {key: text for table in _tables(language).values() for key, text in table.items()}


def say(language: str, key: str, /, **values: object) -> str:
    template = catalogue(language if language in LANGUAGES else "en")[key]
    return template.format(**{name: translated(value, language) for name, value in values.items()})


class Message(str):
    """English text that remembers its key, for code that does not know who will read it."""

    key: str
    values: dict[str, object]

    def __new__(cls, key: str, /, **values: object) -> Self:
        message = super().__new__(cls, say("en", key, **values))
        message.key, message.values = key, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.key,), self.values  # So that it can be copied, and can come back from a worker process.


def translated(value: Any, language: str) -> Any:
    """A Message, or an error that holds one, in the given language. Anything else comes back as it is."""
    message = value.args[0] if isinstance(value, Exception) and value.args else value
    return say(language, message.key, **message.values) if isinstance(message, Message) else value


def recognised(text: str) -> str:
    """An error that was stored or passed on as English text, as a Message again where it can be told which."""
    if isinstance(text, Message):
        return text
    for key, pattern in _error_patterns():
        if found := pattern.fullmatch(text):
            return Message(key, **{name: recognised(value) for name, value in found.groupdict().items()})
    return text


@cache
def _error_patterns() -> list[tuple[str, re.Pattern[str]]]:
    """The most literal first, since "{cause} (HTTP {status})" fits nearly anything."""
    patterns = []
    for key, template in _tables("en")["errors"].items():
        parts = list(Formatter().parse(template))
        if not any(spec for _, _, spec, _ in parts):
            pattern = "".join(re.escape(words) + (f"(?P<{name}>.*?)" if name else "") for words, name, _, _ in parts)
            patterns.append((sum(len(words) for words, *_ in parts), key, re.compile(pattern)))
    return [(key, pattern) for _, key, pattern in sorted(patterns, key=lambda each: -each[0])]
