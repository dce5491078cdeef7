"""Every string that a user sees, from en.toml and zh.toml. Their tables only group the keys, which are unique."""

from functools import cache
from pathlib import Path
from typing import Any, Self

LANGUAGES = ("en", "zh")


@cache
def catalogue(language: str) -> dict[str, str]:
    import tomllib

    tables = tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text("utf-8"))
    return {key: text for table in tables.values() for key, text in table.items()}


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
