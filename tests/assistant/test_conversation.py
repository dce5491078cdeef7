import pytest

from feedask.app.desk import Desk
from tests.assistant.scripts import GOOD, QUESTION
from tests.support import item

LOCK = "How long did the Limpet lock resist a grinder?"


def said(answer):
    return f"{answer.answer} {' '.join(lead['text'] for lead in answer.related)}"


@pytest.mark.parametrize(
    ("turns", "words"),
    [
        ([LOCK, "What did it cost?"], "89 crowns"),
        (["Who was elected mayor of Quillhaven?", "What did he promise?"], "pear trees"),
        (["What does Zorbit 3.2 add?", "What about Zorbit 3.1?"], "formatter"),
        (["What happened with the tram this week?", "And in February?"], "sandbags"),
        (["星槎 X2 的售价是多少？", "它什么时候发布？"], "3月18日"),
        (["星槎 X2 的售价是多少？", "那星槎 X1 呢？"], "X1"),
        (["What did it cost?", "the Limpet lock"], "89 crowns"),
    ],
)
def test_a_follow_up_keeps_its_words_and_shows_the_context_used(samples, turns, words):
    answer = samples.ask(*turns)
    assert (words in said(answer), answer.question, bool(answer.reading)) == (True, turns[-1], True)


@pytest.mark.parametrize(
    ("question", "words"),
    [("Who was elected mayor?", "Thistlewick"), ("How much does it cost to ride the Quillhaven tram?", "3 crowns")],
)
def test_a_new_subject_leaves_the_old_one_behind(samples, question, words):
    answer = samples.ask(LOCK, question)
    assert (words in said(answer), "Limpet" in said(answer)) == (True, False)


@pytest.mark.parametrize("turns", [["What's new this week?", "and the week before?"], ["本周有什么新闻", "再上一周呢"]])
def test_the_week_before(samples, turns):
    assert {"2026-03-09" <= citation.published_at < "2026-03-16" for citation in samples.ask(*turns).citations} == {
        True
    }


@pytest.mark.parametrize("words", ["tell me more", "open the first one", "summarise it"])
def test_more_of_the_article_just_cited(samples, words):
    answer = samples.ask(LOCK, words)
    assert {citation.url for citation in answer.citations} == {"https://gadgets.example/bike-lock"}
    assert answer.answer != samples.ask(LOCK).answer


def test_a_reference_to_nothing_gets_a_question_back(samples):
    assert samples.ask("What did it cost?").status == "clarify"


def test_a_chat_model_gets_the_users_own_words_and_the_conversation(samples, model):
    samples.ask(QUESTION, "How much does it cost?", **model.script(GOOD))
    sent = model.requests[-1]["messages"][1]["content"]
    assert (QUESTION in sent, "Question: How much does it cost?" in sent) == (True, True)


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        (["That is wrong", "95 crowns"], 1),
        (["No, it cost 95 crowns"], 1),
        (["That is wrong, try again"], 0),
        (["No, it's the ferry I meant"], 0),
    ],
)
def test_what_is_saved_as_a_correction(samples, cli, lines, count):
    assert cli("chat", stdin="\n".join(["What is the price of the Limpet lock?", *lines])).code == 0
    assert len(Desk(samples.home).history.corrections()) == count


@pytest.mark.parametrize(("currency", "is_confirmed"), [("dollars", True), ("pounds", False)])
def test_a_correction_agrees_only_in_the_same_unit(shelf, currency, is_confirmed):
    shelf.put(a=[item("Pier", "The pier repair cost 4.2 million dollars.")])
    answer = shelf.ask("How much did the pier repair cost?", f"No, it cost 4.2 million {currency}")
    assert ("do not confirm" not in answer.notes[0]) == is_confirmed


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How much does the Inkling Slate cost?", "160"),
        ("How much did the Gullwing Bridge repair cost?", "36"),
        ("When does the tram open?", "not 4 May"),
    ],
)
def test_a_figure_that_is_there_for_something_else_confirms_no_correction(samples, question, value):
    assert "do not confirm" in samples.ask(question, f"That is wrong, it is {value}").notes[0]
