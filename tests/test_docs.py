import re
import shlex
from dataclasses import fields

import pytest

from feedask.ingest.sources.source_list import KEYS
from feedask.settings import Settings
from tests.command_reference import reference
from tests.support import ROOT

DOCS = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def read(name):
    return (ROOT / name).read_text("utf-8")


def test_the_command_reference_is_current():
    assert read("docs/commands.md") == reference(), "run `make docs`"


def test_every_setting_and_source_key_is_documented():
    assert [each.name for each in fields(Settings) if f"`{each.name}`" not in read("docs/settings.md")] == []
    assert [key for key in KEYS if f"`{key}`" not in read("docs/sources.md")] == []


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_lead_somewhere_and_commands_exist(path, cli):
    text = path.read_text("utf-8")
    assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (path.parent / link).exists()] == []
    for line in re.findall(
        r"^(?:\$ )?feedask ((?:--home|[a-z]+\b)[^\n|>#]*)",
        "\n".join(re.findall(r"```(?:sh|console)\n(.*?)```", text, re.S)),
        re.M,
    ):
        usage = cli(*shlex.split(line), "--help").out
        assert [option for option in re.findall(r"(?<= )--[a-z-]+", line) if option not in usage] == [], line
        assert "Usage" in usage, line


@pytest.mark.parametrize("name", ["README.md", "README.zh.md"])
def test_the_readmes_answers_are_real(samples, cli, name):
    examples = re.findall(r'\$ feedask ask "(.*?)"\n(.*?)(?=\$ feedask)', read(name), re.S)
    assert len(examples) == 2
    for question, shown in examples:
        printed = cli("ask", question).out
        assert " ".join(shown.split()).rpartition("·")[0] == " ".join(printed.split()).rpartition("·")[0]
