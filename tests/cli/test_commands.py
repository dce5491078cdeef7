import contextlib
import json
import os
import pty
import re
import signal
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from feedask.settings import Home
from tests.assistant.scripts import GOOD, QUESTION
from tests.support import NOW, drip, item, refuses, rss, says, wait_until

FEEDASK = [sys.executable, "-m", "feedask"]
HOSTILE = "<script>alert(1)</script> \x1b]0;x\x07 \x9b2J [bold]b[/x] ![i](https://evil.example/i.png)"


@pytest.fixture
def use_model(model, monkeypatch):
    def use(*replies):
        for key, value in model.script(*replies).items():
            monkeypatch.setenv(f"FEEDASK_{key.upper()}", value)

    return use


def test_the_demo_needs_no_home_and_sends_nothing(cli, use_model, model):
    use_model(GOOD)
    ran = cli("demo")
    assert all(
        words in ran.out
        for words in ("4 May 2026", "Sources differ", "4999元", "Your feeds do not say.", "feedask init")
    )
    assert (ran.code, model.seen) == (0, [])


@pytest.mark.parametrize("command", ["search x", "recent", "read 1", "ask x", "digest"])
@pytest.mark.parametrize("is_created", [False, True])
def test_an_empty_store_says_to_run_ingest(shelf, cli, command, is_created):
    if is_created:
        shelf.put(a=[])
    ran = cli(*command.split(), "--json")
    assert (ran.code, ran.json["status"], "run `feedask ingest`" in ran.err) == (1, "error", True)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["ask", " "], 2, "the question is empty"),
        (["ask", "x" * 2001], 2, "limit of 2,000"),
        (["ask", "x", "--now", "soonish"], 2, "'soonish' cannot be read"),
        (["ask", "x", "--max-cost", "-1"], 2, "max-cost must be a number"),
        (["ask", "tram", "--jsno"], 2, "no such option: --jsno"),
        (["ask", "x", "--conversation", "9"], 1, "no conversation has the ID 9"),
        (["read", "9" * 30], 1, "no article has the ID"),
        (["read", "1", "--offset", "99999"], 2, "offset"),
        (["trace", "9" * 30], 1, "no run has the ID"),
        (["import", "nowhere.opml"], 2, "cannot read nowhere.opml"),
        (["feedback", "wrnog"], 2, "did you mean 'wrong'"),
        (["schedule", "--every", "7"], 2, "--every must be"),
    ],
)
def test_bad_input_gets_one_line(samples, cli, arguments, code, message):
    ran = cli(*arguments)
    assert (ran.code, ran.out, ran.err.count("\n")) == (code, "", 1)
    assert message in ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [("modle = 'x'", "did you mean 'model'"), ("max_rounds = 'six'", "whole number"), ("model = x", "line 1")],
)
def test_bad_settings_name_the_file(samples, cli, text, message):
    samples.home.settings_file.write_text(text)
    ran = cli("ask", "x")
    assert (ran.code, "feedask.toml" in ran.err, message in ran.err) == (2, True, True)


def test_the_environment_overrides_the_file(shelf, monkeypatch):
    shelf.home.settings_file.write_bytes("Model = 'a'\r\nmax-rounds = 3\r\n".encode("utf-8-sig"))
    monkeypatch.setenv("FEEDASK_MODEL", "b")
    assert (shelf.home.settings().model, shelf.home.settings().max_rounds) == ("b", 3)


def test_the_order_in_which_the_home_is_found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sources.yaml").touch()
    assert [Home.find(tmp_path / "named").path.name, Home.find().path.name] == ["named", "home"]
    monkeypatch.delenv("FEEDASK_HOME")
    assert Home.find().path == tmp_path
    (tmp_path / "sources.yaml").unlink()
    assert Home.find().path.name == "feedask"


def test_ingest_is_silent_off_a_terminal_and_fails_only_when_all_did(shelf, cli):
    (shelf.path / "a.xml").write_bytes(rss(item()))
    shelf.list({"path": "a.xml"})
    assert cli("ingest") == (0, "", "")
    (shelf.path / "a.xml").unlink()
    assert cli("ingest").code == 1


def test_questions_from_standard_input_get_a_reply_each(samples, cli):
    dated = json.dumps({"question": "What happened yesterday?", "asked_at": "2026-03-20T01:00:00+08:00"})
    ran = cli("ask", "-", "--json", stdin=f'\ufeff{QUESTION}\r\n\r\n{{"oops\n{dated}\n')
    assert [line["status"] for line in ran.lines] == ["answered", "error", "answered"]
    assert (ran.lines[2]["notes"][0], "line 3" in ran.err) == ("Time range: 2026-03-19.", True)


def test_piped_output_is_plain_and_names_an_unknown_date(samples, cli):
    out = cli("ask", "Who", "created", "Zorbit?").out
    assert "[1] Why Zorbit has no null\n    Zorbit Blog · date unknown\n    https://zorbit.example/design-notes" in out


def test_verify(cli):
    lines = [
        {"claim": claim, "passages": ["The tram has 14 stops."]}
        for claim in ("The tram has fourteen stops.", "The tram has 40 stops.")
    ]
    assert cli("verify", "-", stdin="\n".join(map(json.dumps, lines))).lines[1] == {
        "supported": False,
        "reason": "the number 40 is not in the cited passage",
        "checker": "none",
    }


def test_a_conversation_survives_a_restart_and_can_be_deleted(samples, cli):
    cli("ask", "How long did the Limpet lock resist a grinder?")
    out = cli("ask", "--continue", "What does it cost?").out
    assert ("Understood as: following “How long did the Limpet" in out, "89 crowns" in out) == (True, True)
    assert [each["turns"] for each in cli("history", "--json").json["conversations"]] == [2]
    assert cli("history", "--delete", "1", "--json").json == {"conversations": []}
    assert b"Limpet" not in samples.home.history.read_bytes()


def test_chat_follows_up_and_takes_feedback(samples, cli):
    ran = cli("chat", stdin="星槎 X2 的售价是多少？\n它什么时候发布？\n/too-long\n/new\n它什么时候发布？\n")
    assert ("理解为: 接着“星槎 X2 的售价" in ran.out, "指的是什么" in ran.out) == (True, True)
    assert cli("feedback", "--json").json["reasons"] == {"too-long": 1}


@pytest.mark.parametrize(("value", "verdict"), [("5.1 million", "Your feeds agree"), ("8,999", "do not confirm")])
def test_a_correction_is_checked_remembered_as_a_note_and_forgotten(samples, cli, value, verdict):
    cli("ask", "How much did the Gullwing Bridge repair cost?")
    assert verdict in cli("ask", "--continue", f"That is wrong, it is {value}").out
    later = cli("ask", "What was the cost of the Gullwing repair?", "--json").json
    assert (value in later["user_notes"][0], "8,999" in later["answer"]) == (True, False)
    assert cli("ask", QUESTION, "--json").json["user_notes"] == []
    assert cli("notes", "--forget", "1", "--json").json == {"notes": []}
    assert [
        each for each in (1, 3) if f"it is {value}" in cli("history", each).out or "→" in cli("history", each).out
    ] == []


def test_a_trace_has_the_messages_and_verdicts_and_never_the_key(samples, cli, use_model, monkeypatch):
    monkeypatch.setenv("FEEDASK_API_KEY", "sk-very-secret")
    use_model(refuses(500, "bad sk-very-secret", {"retry-after": "0"}), GOOD)
    assert "Searching" in cli("ask", QUESTION).err
    assert {"budget", "request", "error", "verdicts", "messages"} <= {
        step["step"] for step in cli("trace", "--json").json["steps"]
    }
    assert "bad ***" in cli("trace").out
    assert b"sk-very-secret" not in samples.home.history.read_bytes()


def test_a_trace_that_cannot_be_stored_loses_no_answer(samples, cli):
    samples.home.history.write_text("not a database, at all")
    answer = cli("ask", QUESTION, "--json").json
    assert (answer["status"], "could not be saved" in answer["notes"][0]) == ("answered", True)


def test_ctrl_c_gives_the_partial_answer(samples, use_model, model):
    use_model(drip)
    process = subprocess.Popen(
        [*FEEDASK, "ask", QUESTION, "--json"],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: model.seen)
    process.send_signal(signal.SIGINT)
    answer = json.loads(process.communicate()[0])
    assert (answer["status"], answer["stop_reason"], "4 May" in answer["answer"]) == ("partial", "cancelled", True)


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*FEEDASK, *arguments], stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    )
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as screen:
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk
    assert process.wait() == 0
    return shown.decode()


def test_markup_and_escapes_stay_text_everywhere(shelf, cli, use_model):
    entry = {
        "id": "1",
        "title": f"Otters {HOSTILE}",
        "content_text": f"Otters swim {HOSTILE}.",
        "url": f"https://a.example/{HOSTILE}",
    }
    shelf.put(a=json.dumps({"version": "jsonfeed", "items": [entry]}).encode())
    html, markdown = (
        cli("digest", "--now", NOW.isoformat(), "--tag", tag, "--format", kind).out
        for kind, tag in (("html", "a"), ("markdown", ""))
    )
    assert ("<script" in html, "&lt;script" in html) == (False, True)
    assert not re.search(r"(?<!\\)(<script|\[i)", markdown)
    use_model(says(f"Otters swim. [p1] {HOSTILE}"))
    for shown in (
        on_a_terminal("ask", "Do otters swim?"),
        on_a_terminal("search", "otters"),
        cli("read", "1").out,
        cli("trace").out,
    ):
        assert "[bold]b[/x]" in shown
        assert not re.search("\x1b]|\x07|\x9b", shown)


def test_a_terminal_gets_a_progress_bar_and_a_summary(samples):
    shown = on_a_terminal("ingest")
    assert ("━" in shown, "0 new" in shown, str(samples.path) in shown) == (True, True, True)


def test_doctor_says_how_to_fix_each_thing(samples, cli, use_model):
    assert cli("doctor").code == 0
    use_model(refuses(401))
    (samples.path / "feeds/orrery.xml").unlink()
    samples.ingest()
    ran = cli("doctor", "--json")
    failed = {check["check"]: check["detail"] for check in ran.json["checks"] if not check["ok"]}
    assert (ran.code, "ingest --force" in failed["sources"], "FEEDASK_API_KEY" in failed["model"]) == (1, True, True)


def test_shell_completion():
    environment = os.environ | {"_FEEDASK_COMPLETE": "complete_bash", "COMP_WORDS": "feedask ing", "COMP_CWORD": "1"}
    assert subprocess.run(FEEDASK, env=environment, capture_output=True, text=True).stdout.split() == ["ingest"]


def test_a_search_imports_nothing_heavy(samples):
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *FEEDASK[1:], "search", "tram"], capture_output=True, text=True
    ).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"httpx", "openai", "numpy", "sqlite_utils", "feedparser", "yaml", "pydantic", "rich"}
    assert not loaded & {"feedask.cli.answers", "feedask.text.figures"}


def test_mcp_through_the_sdks_own_client(samples):
    async def talk():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "feedask", "--home", str(samples.path), "mcp"]
        )
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert [(tool.name, tool.annotations.read_only_hint) for tool in tools] == [
                (n, True) for n in ("search", "recent", "read", "ask")
            ]
            found = (await client.call_tool("search", {"query": "Pellucid"})).structured_content["results"][0]
            assert "21 April" in (await client.call_tool("read", {"article_id": found["article_id"]})).content[0].text
            assert "4 May" in (await client.call_tool("ask", {"question": QUESTION})).structured_content["answer"]
            assert (await client.call_tool("recent", {"since": "someday"})).is_error

    anyio.run(talk)


def test_the_chat_model_can_be_turned_off(samples, cli):
    samples.home.save_settings(model="some-model", base_url="http://127.0.0.1:9/v1")
    assert (cli("model", "off").code, samples.home.settings().model) == (0, None)


def test_a_home_given_after_the_command_is_explained(samples, cli):
    assert "before the command" in cli("ask", "--home", samples.path, "tram").err


def test_the_homes_golden_file_is_found_by_its_name(samples, cli):
    cli("ask", QUESTION), cli("eval", "add")
    assert cli("eval", "golden.jsonl", "--json").json["questions"] == 1
