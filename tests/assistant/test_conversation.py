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


@pytest.fixture
def town(shelf):
    def post(title, text, date, author="Ada Quill"):
        return item(
            title, text, f"https://a.example/{date}", date=f"{date}T09:00:00Z", extra=f"<author>{author}</author>"
        )

    courier = [
        post(
            "Ferry starts in June",
            "The Gull Island ferry starts on 12 June. A single ticket will cost 14 euros.",
            "2026-03-18",
        ),
        post("Pool closes", "The swimming pool closes for six weeks.", "2026-03-17", "Tom Reed"),
        post("Bakery wins prize", "Olsen Bakery won the rye bread prize.", "2026-03-10"),
        post("Ice on the pool", "Skaters took over the pool.", "2024-12-10", "Tom Reed"),
        post("Lighthouse painted", "The lighthouse is now red.", "2024-11-05"),
    ]
    post_items = [post("Harbour dredged", "The harbour is two metres deeper.", "2026-03-16", "Joe Finn")]
    shelf.put(**{"Bay Courier": courier, "Coast Post": post_items})
    return shelf


@pytest.mark.parametrize(
    ("turns", "titles"),
    [
        (["What's new this week?", "open the second one", "and the week before?"], ["Bakery wins prize"]),
        (["这周有什么新闻", "打开第二篇", "那上周呢"], ["Bakery wins prize"]),
        (
            ["list the articles from last week", "and the week after?"],
            ["Ferry starts in June", "Pool closes", "Harbour dredged"],
        ),
        (["list the articles from November 2024", "what about December?"], ["Ice on the pool"]),
        (["list the articles from Bay Courier", "and Coast Post?"], ["Harbour dredged"]),
        (["list the articles about the ferry", "what about the bakery?"], ["Bakery wins prize"]),
        (["list the articles from Bay Courier", "open the last one"], ["Lighthouse painted"]),
        (["how many articles did Tom Reed write", "list them"], ["Pool closes", "Ice on the pool"]),
        (["how many articles did Tom Reed write", "which ones?"], ["Pool closes", "Ice on the pool"]),
        (["Tom Reed 写了几篇", "列出来"], ["Pool closes", "Ice on the pool"]),
    ],
)
def test_a_follow_up_to_a_list_changes_only_what_it_names(town, turns, titles):
    assert list(dict.fromkeys(citation.title for citation in town.ask(*turns).citations)) == titles


@pytest.mark.parametrize(("words", "total"), [("how many?", 2), ("list all articles", 6), ("how long?", None)])
def test_what_keeps_a_lists_filter(town, words, total):
    assert town.ask("list the articles by Tom Reed", words).total == total


def test_a_real_word_that_a_small_store_lacks_is_not_corrected(town):
    answer = town.ask("when does the ferry start", "and the price?")
    assert (answer.understood, "14 euros" in said(answer)) == ("and the price?", True)


def test_what_about_x_does_not_repeat_the_last_answer(shelf):
    shelf.put(a=[item("云帆 S3 电动车发布", "云帆 S3 电动车今天发布，售价12.8万元。续航里程为620公里。")])
    assert "620" in said(shelf.ask("云帆 S3 多少钱", "续航呢"))


def test_saying_what_was_meant_changes_the_subject(town):
    assert "six weeks" in said(town.ask("when does the ferry start", "no, I meant the swimming pool"))
