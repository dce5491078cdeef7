import json

import pytest

from feedask.errors import UsageError
from feedask.eval.golden import load_golden
from feedask.eval.metrics import interval
from tests.assistant.scripts import GOOD, QUESTION

TRAM = {"url": "https://gazette.example/tram-opening", "quote": "4 May"}
CLEAN = {"id": "a", "question": QUESTION, "answerable": True, "answers": ["4 May"], "evidence": [TRAM], "tags": ["t"]}


@pytest.fixture
def golden(tmp_path):
    def write(*changes):
        (path := tmp_path / "golden.jsonl").write_text("".join(json.dumps(CLEAN | each) + "\n" for each in changes))
        return path

    return write


def test_the_bundled_questions_pass_their_floors(cli):
    floors = ["right=0.65", "shown=0.8", "refused=0.87", "MRR=0.9", "verbatim=1", "followed=1", "summarised=1"]
    ran = cli("eval", "--json", "--max", "wrong=0.08", *(word for floor in floors for word in ("--min", floor)))
    assert (ran.code, ran.err, ran.json["questions"]) == (0, "", 60)


def test_each_failure_names_its_stage(samples, cli, golden):
    path = golden(
        {"id": "passes"},
        {"id": "not stored", "answers": ["x1"], "evidence": [TRAM | {"url": "https://nowhere.example/"}]},
        {"id": "not retrieved", "question": "Who discovered Comet Pellucid?"},
        {"id": "not chosen", "answers": ["8 minutes"], "evidence": [TRAM | {"quote": "8 minutes"}]},
        {"id": "wrongly refused", "question": "Which chess champion painted the tram purple?"},
        {"id": "wrongly answered", "answerable": False},
    )
    ran = cli("eval", path, "--json", "--min", "right=0.5")
    assert [failure["stage"] for failure in ran.json["failures"]] == [failure["id"] for failure in ran.json["failures"]]
    assert (len(ran.json["failures"]), ran.json["metrics"]["right"], ran.json["metrics"]["refused"]) == (5, 0.2, 0)
    assert (ran.code, "right is 0.2, below 0.5" in ran.err) == (1, True)


def test_compare_takes_modes_and_saved_runs(samples, cli, golden):
    path = golden({}, {"id": "b", "question": "Who won the chess championship?", "answerable": False})
    saved = cli("eval", path, "--mode", "bm25", "--json").json["run"]
    comparison = cli("eval", path, "--compare", saved, "keyword", "--json").json["comparison"]
    assert ([each["id"] for each in comparison["better"]], comparison["worse"]) == (["b"], [])
    assert comparison["metrics"]["refused"] == {"before": 0, "after": 1, "change": 1, "interval": [1, 1]}
    assert "95% interval" in cli("eval", path, "--compare", "bm25", "keyword").out


def test_the_interval_of_a_fair_coin():
    assert interval([0, 1] * 50) == pytest.approx((0.4, 0.6), abs=0.015)


def test_with_a_model_the_run_stops_at_its_cost_cap_and_saves_no_key(samples, cli, golden, model, monkeypatch):
    for key, value in (model.script(GOOD) | {"input_price": "1", "api_key": "sk-very-secret"}).items():
        monkeypatch.setenv(f"FEEDASK_{key.upper()}", value)
    summary = cli("eval", golden(*({"id": str(n)} for n in range(20))), "--max-cost", "0.01", "--json").json
    assert (summary["not_run"] > 0, 0 < summary["metrics"]["cost_usd"] <= 0.01, summary["metrics"]["unverified"]) == (
        True,
        True,
        0,
    )
    assert "sk-very-secret" not in next(samples.home.reports.iterdir()).read_text()


def test_the_report_stands_alone_and_escapes_everything(samples, cli, golden, tmp_path):
    path = golden(
        {
            "question": f"{QUESTION} <script>x</script>",
            "tags": ["<img>"],
            "evidence": [{"url": "javascript:x", "quote": "<b>"}],
        }
    )
    cli("eval", path, "--html", report := tmp_path / "report.html")
    html = report.read_text()
    assert ("<svg" in html, "&lt;script&gt;" in html) == (True, True)
    assert not any(words in html for words in ("<script", "<img", "<link", 'href="javascript'))


def test_a_good_run_becomes_a_golden_question_and_a_bad_one_needs_its_answer(samples, cli):
    cli("ask", QUESTION), cli("eval", "add")
    cli("ask", "When does the Quillhaven tram start?"), cli("feedback", "wrong")
    assert "--answer" in cli("eval", "add").err
    cli("eval", "add", "--answer", "at dawn")
    assert "already" in cli("eval", "add", "1").err
    assert [failure["id"] for failure in cli("eval", samples.home.golden_file, "--json").json["failures"]] == ["run-2"]


def test_a_golden_file_reads_the_same_however_it_is_saved(golden):
    expected = load_golden(path := golden({}))
    hurried = json.dumps(
        {"ID": "a", "Question": f" {QUESTION}", "answerable": "Yes", "answers": "4 May", "evidence": TRAM, "tags": "T"}
    )
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_bytes(f"\r\n{hurried},\r\n\r\n".encode(encoding))
        assert load_golden(path) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n{oops", "line 2: not one whole JSON"),
        ('{"question": "x", "answer": "y"}', "did you mean 'answers'"),
        ("[]", "line 1"),
        ("", "no questions"),
    ],
)
def test_a_bad_golden_file_names_the_line(tmp_path, text, message):
    (path := tmp_path / "g.jsonl").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_golden(path)
