"""Describe tools to a model or an MCP client, and check the arguments that come back."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from feedask.assistant.search.tools import Tools
from feedask.errors import UsageError
from feedask.messages import Message

MAX_LIMIT = 50  # For models and MCP clients only: more would crowd their context.


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]  # A typed method. Its signature and docstring give the schema.
    version: int
    read_only: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        """Plain types only: not every server takes `anyOf` or null."""
        full = self._arguments.model_json_schema()
        properties = {name: {"type": each.get("anyOf", [each])[0]["type"]} for name, each in full["properties"].items()}
        if "limit" in properties:
            properties["limit"] |= {"minimum": 1, "maximum": MAX_LIMIT}
        return {"type": "object", "properties": properties, "required": full.get("required", [])}

    def validate(self, arguments: object) -> dict[str, Any]:
        if not isinstance(arguments, dict):
            raise UsageError(Message("arguments_not_object"))
        given = {name: value for name, value in arguments.items() if value not in (None, "", "null", "None")}
        try:
            valid = self._arguments.model_validate(given).model_dump()
        except ValidationError as error:
            raise UsageError(
                "; ".join(f"{'.'.join(map(str, e['loc']))[:40]}: {e['msg']}" for e in error.errors()[:3])
            ) from error
        return valid | {"limit": min(valid["limit"], MAX_LIMIT)} if "limit" in valid else valid


class Registry:
    def __init__(self, *tools: Tool) -> None:
        if writers := [tool.name for tool in tools if not tool.read_only]:
            raise ValueError(f"only read-only tools can be offered, and {writers[0]} is not")
        self.tools = {tool.name: tool for tool in tools}

    def find(self, name: str) -> Tool:
        if name not in self.tools:
            raise UsageError(Message("unknown_tool", name=name[:40], choices=", ".join(self.tools)))
        return self.tools[name]

    def for_model(self) -> list[dict[str, Any]]:
        functions = (
            {"name": t.name, "description": t.description, "parameters": t.schema} for t in self.tools.values()
        )
        return [{"type": "function", "function": function} for function in functions]


REGISTRY = Registry(
    *(Tool(function, version=2, read_only=True) for function in (Tools.search, Tools.recent, Tools.read))
)
