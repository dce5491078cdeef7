"""Where the home is, and what feedask.toml and the environment set."""

import math
import os
from dataclasses import dataclass, field, fields, replace
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any, get_args

from feedask.errors import UsageError, suggestion
from feedask.messages import Message
from feedask.text.files import read_settings_file, write_atomically

_CHOICES = {"tool_calls": ("native", "text"), "cap_field": ("auto", "max_tokens", "max_completion_tokens")}
_YES_NO = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Settings:
    """Each field is a key of feedask.toml, and in capitals after FEEDASK_ a variable. See docs/settings.md."""

    model: str | None = None
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    fallback_model: str | None = None
    fallback_base_url: str | None = None
    fallback_api_key: str | None = field(default=None, repr=False)
    input_price: float | None = None
    output_price: float | None = None
    tool_calls: str = "native"
    cap_field: str = "auto"
    extra_body: dict[str, Any] = field(default_factory=dict)
    fallback_extra_body: dict[str, Any] = field(default_factory=dict)
    context_tokens: int = 16_000
    reply_tokens: int = 2_000
    max_rounds: int = 6
    max_tool_calls: int = 10
    max_seconds: float = 60.0
    max_cost: float = 0.05
    max_tokens: int = 60_000
    timezone: str | None = None
    semantic: bool = False
    models_folder: str | None = None
    embed_seconds: float = 120.0
    full_text_seconds: float = 60.0
    fetch_seconds: float = 30.0
    max_feed_mb: float = 64.0

    def with_values(self, origin: str, values: dict[str, Any]) -> "Settings":
        """These settings with some changed. `origin` says where the values are from, for error messages."""
        kinds = {f.name: f.type for f in fields(self)}
        changes = {}
        for spelling, value in values.items():
            key = spelling.lower().replace("-", "_").removeprefix("feedask_")
            if key not in kinds:
                raise UsageError(
                    Message("unknown_setting", origin=origin, spelling=spelling, hint=suggestion(key, kinds))
                )
            if value is not None and value != "":
                try:
                    changes[key] = _convert(key, kinds[key], value)
                except ValueError as error:
                    raise UsageError(Message("bad_setting", origin=origin, spelling=spelling, error=error)) from error
        return replace(self, **changes)

    @property
    def zone(self) -> tzinfo:
        if self.timezone:
            return find_zone(self.timezone, "the timezone setting")
        from dateutil.tz import tzlocal

        return tzlocal()

    def now(self) -> datetime:
        return datetime.now(self.zone)


def _convert(key: str, kind: Any, value: Any) -> Any:
    if key.endswith("extra_body"):
        if not isinstance(value, dict):
            raise ValueError("a table in feedask.toml")
        return value
    kind, text = (get_args(kind) or [kind])[0], str(value).strip()
    if kind is bool:
        if text.lower() not in _YES_NO:
            raise ValueError("true or false")
        return _YES_NO[text.lower()]
    if kind is str:
        if key in _CHOICES and (text := text.lower()) not in _CHOICES[key]:
            raise ValueError("one of " + ", ".join(_CHOICES[key]))
        if isinstance(value, dict | list):
            raise ValueError("text in quotes")
        return text
    try:
        number = kind(text)
    except ValueError:
        number = -1
    if not 0 <= number < math.inf:
        raise ValueError("a whole number, zero or more" if kind is int else "a number, zero or more")
    return number


def find_zone(name: str, origin: str) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    try:
        if name[0] in "+-":
            return datetime.strptime(name, "%z").tzinfo  # type: ignore[return-value]
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        known = {zone.lower(): zone for zone in sorted(available_timezones())}
        if name.lower() in known:
            return ZoneInfo(known[name.lower()])
        raise UsageError(
            Message("unknown_zone", origin=origin, name=name, hint=suggestion(name, known.values()))
        ) from None


@dataclass(frozen=True)
class Home:
    """The folder that holds one person's sources, settings and data."""

    path: Path

    @classmethod
    def find(cls, named: Path | None = None) -> "Home":
        if chosen := named or os.environ.get("FEEDASK_HOME"):
            return cls(Path(chosen).expanduser().absolute())
        if Path("sources.yaml").is_file():
            return cls(Path.cwd())
        from platformdirs import user_data_path

        return cls(user_data_path("feedask", appauthor=False))

    @property
    def sources_file(self) -> Path:
        return self.path / "sources.yaml"

    @property
    def settings_file(self) -> Path:
        return self.path / "feedask.toml"

    @property
    def removed_file(self) -> Path:
        return self.path / "data" / "removed.yaml"

    @property
    def key_file(self) -> Path:
        return self.path / "data" / "page-key"

    @property
    def database(self) -> Path:
        return self.path / "data" / "feedask.db"

    @property
    def history(self) -> Path:
        return self.path / "data" / "history.db"

    @property
    def reports(self) -> Path:
        return self.path / "data" / "evals"

    @property
    def golden_file(self) -> Path:
        return self.path / "golden.jsonl"

    def settings(self) -> Settings:
        names = (f"FEEDASK_{f.name.upper()}" for f in fields(Settings))
        variables = {name: os.environ[name] for name in names if name in os.environ}
        return self.saved_settings().with_values("environment", variables)

    def saved_settings(self) -> Settings:
        return Settings().with_values(str(self.settings_file), self._saved_values())

    def _saved_values(self) -> dict[str, Any]:
        if not self.settings_file.exists():
            return {}
        import tomllib

        try:
            return tomllib.loads(read_settings_file(self.settings_file))
        except RecursionError as error:
            raise UsageError(Message("nested_too_deep", path=self.settings_file)) from error
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{self.settings_file}: {error}") from error

    def save_settings(self, **values: object) -> None:
        """None takes a setting out. Comments stay."""
        import tomlkit

        spellings = {saved.lower(): saved for saved in self._saved_values()}
        document = tomlkit.parse(read_settings_file(self.settings_file) if self.settings_file.exists() else "")
        for key, value in values.items():
            if value is None:
                document.pop(spellings.get(key, key), None)
            else:
                document[spellings.get(key, key)] = value
        write_atomically(self.settings_file, tomlkit.dumps(document))
