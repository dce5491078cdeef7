"""Fill in the prompt files. A missing value is an error."""

import tomllib
from functools import cache
from pathlib import Path
from string import Template

FOLDER = Path(__file__).with_name("prompts")


@cache
def _templates() -> dict[str, str]:
    return tomllib.loads((FOLDER / "notices.toml").read_text("utf-8")) | {
        "system": (FOLDER / "system.md").read_text("utf-8")
    }


def prompt(name: str, **values: object) -> str:
    return Template(_templates()[name]).substitute(values)
