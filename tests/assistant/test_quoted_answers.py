from datetime import timedelta

import pytest

from feedask.assistant.pipeline import Asking
from tests.support import DATE, NOW, item


def test_an_answer_is_stored_sentences_with_their_citations(samples):
    answer = samples.ask("When does the Quillhaven tram open?")
    (citation, *_), claim = answer.citations, answer.claims[0]
    assert (answer.status, claim.checked, claim.citations, claim.text) == ("answered", "verbatim", [1], citation.quote)
    assert "4 May 2026" in claim.text
    assert (citation.url, citation.published_at) == (
        "https://gazette.example/tram-opening",
        "2026-03-18T09:00:00+00:00",
    )
    assert sorted(citation.sources) == ["Harbour Dispatch", "Quillhaven Gazette"]


@pytest.mark.parametrize(
    ("question", "refusal"),
    [
        ("What is the capital of Australia?", "Your feeds do not say."),
        ("怎么给仓鼠洗澡？", "你的订阅里没有提到。"),
    ],
)
def test_a_refusal_is_plain_in_the_questions_language_and_lists_nothing_unrelated(samples, question, refusal):
    answer = samples.ask(question)
    assert (answer.status, answer.answer, answer.claims, len(answer.related)) == ("no_answer", refusal, [], 0)


def test_a_pronoun_keeps_its_subject(samples):
    assert (
        samples.ask("How many passengers does the ferry carry?")
        .claims[0]
        .text.startswith("The electric ferry Petrel entered")
    )


def test_crumbs_echoes_and_near_repeats_are_not_quoted(samples):
    fact = "The otter census counted 91 otters on the river Lyre"
    samples.put(
        a=[
            item(
                "",
                f"<p>Home > Nature > Otter census > River Lyre</p>"
                f"<p>How many otters did the census count?</p><p>{fact}.</p>",
            )
        ],
        b=[item("", f"{fact}, too.")],
    )
    assert [claim.text[: len(fact)] for claim in samples.ask("How many otters did the census count?").claims] == [fact]


def test_orders_in_an_article_are_not_quoted(samples):
    answer = samples.ask("How much does the Inkling Slate cost?")
    assert "249 crowns" in answer.answer
    assert "bargain" not in answer.answer + str(answer.notes)


def test_conflicting_numbers_are_flagged_with_sources_and_dates(samples):
    answer = samples.ask("How much did the Gullwing Bridge repair cost?")
    (note,) = answer.notes
    assert all(
        words in note
        for words in ("Quillhaven Gazette (2026-03-16)", "4.2 million", "Harbour Dispatch (2026-03-17)", "5.1 million")
    )
    assert answer.confidence != "high"


def test_different_things_with_different_numbers_are_no_conflict(samples):
    assert samples.ask("星槎 X2 的售价是多少？").notes == []


def test_a_named_source_is_preferred(samples):
    assert (
        samples.ask("According to the Harbour Dispatch, what did the bridge repair cost?").citations[0].source
        == "Harbour Dispatch"
    )


def test_a_time_in_the_question_is_a_preference_and_is_shown(samples):
    answer = samples.ask("What happened to the ferry Petrel last month?")
    assert (answer.citations[0].published_at[:7], answer.notes[0]) == (
        "2026-02",
        "Time range: 2026-02-01 to 2026-02-28.",
    )
    older = samples.ask("Who was elected mayor of Quillhaven this week?")
    assert (older.status, "Thistlewick" in older.related[0]["text"]) == ("unsure", True)


def test_an_explicit_filter_is_hard(samples):
    assert (
        samples.ask("Who was elected mayor of Quillhaven?", asking=Asking(NOW, since="2026-03-01")).status
        == "no_answer"
    )


def test_latest_from_old_articles_or_failing_sources_gets_a_note(samples):
    (samples.path / "feeds/orrery.xml").unlink()
    samples.ingest()
    notes = samples.ask(
        "What does the latest Zorbit release add to pattern matching?", asking=Asking(NOW + timedelta(200))
    ).notes
    assert ["may be later news" in notes[-2], "The Orrery" in notes[-1]] == [True, True]


def test_each_question_within_a_question_is_answered_or_named(samples):
    both = samples.ask("How long is the Hollin ice core, and how many grey seals were counted?")
    assert (both.status, "610" in both.answer, "340" in both.answer) == ("answered", True, True)
    half = samples.ask("Who was elected mayor of Quillhaven? Who won the chess championship?")
    assert (half.status, "Thistlewick" in half.answer, "chess" in half.unfinished[0]) == ("partial", True, True)


def test_whats_new_lists_the_period_from_many_sources(samples):
    answer = samples.ask("What's new this week?")
    assert all("2026-03-16" <= citation.published_at < "2026-03-23" for citation in answer.citations)
    assert len({citation.source for citation in answer.citations}) >= 6
    assert samples.ask("最近有什么新闻").claims


def test_an_empty_period_says_so(shelf):
    shelf.put(a=[item("Old news", date=DATE)])
    answer = shelf.ask("What happened yesterday?")
    assert (answer.status, answer.related) == ("no_answer", [])


def test_a_greeting_gets_help_and_costs_no_model_request(samples, model):
    answer = samples.ask("你好", **model.script({}))
    assert (answer.status, "订阅" in answer.answer, model.seen) == ("clarify", True, [])


@pytest.mark.parametrize(
    ("question", "words"), [("星槎 X2 多少钱？", "4999"), ("What is the price of the Limpet lock?", "89 crowns")]
)
def test_any_word_for_a_price_will_do(samples, question, words):
    assert words in samples.ask(question).claims[0].text


@pytest.mark.parametrize("question", ["Tell me about Zorbit", "Quillhaven", "Zorbit 是什么？"])
def test_a_topic_that_the_feeds_cover_is_never_refused(samples, question):
    assert samples.ask(question).status in ("answered", "unsure")


def test_a_near_miss_gets_leads_that_are_stored_text_and_no_claim(samples):
    answer = samples.ask("How much does the Pippin drone cost?")
    assert (answer.status, answer.claims, answer.answer.startswith("Not sure")) == ("unsure", [], True)
    assert 1 <= len(answer.related) <= 3
    assert any(answer.related[0]["text"] in text for text in samples.texts())
    assert (answer.related[0]["url"].startswith("https://"), "Pippin" in answer.related[0]["text"]) == (True, True)


def test_a_sentence_that_ends_in_a_colon_brings_its_list(samples):
    body = "<p>To descale the Whistlo kettle, follow these steps:</p><ol><li>Add vinegar.</li><li>Boil.</li></ol>"
    samples.put(a=[item("Care", body)])
    assert "1. Add vinegar.\n2. Boil." in samples.ask("How do I descale the Whistlo kettle?").answer


def test_a_mistyped_word_is_corrected_and_shown(samples):
    answer = samples.ask("When does the Quilhaven tram open?")
    assert ("4 May" in answer.answer, answer.understood) == (True, "When does the Quillhaven tram open?")


def test_a_phrase_in_quotes_is_a_phrase(shelf):
    shelf.put(a=[item("One", "The red fox ran past a brown barn."), item("Two", "A brown fox slept in the red barn.")])
    assert [result["title"] for result in shelf.search('"brown fox"')] == ["Two"]


def test_the_clauses_of_one_question_are_each_given_evidence(samples):
    answer = samples.ask(
        "Does the Quillhaven Gazette report that the tram will open to passengers soon, "
        "while The Orrery says the Hollin ice core is 610 metres long?"
    )
    assert ("4 May" in answer.answer, "610" in answer.answer) == (True, True)


@pytest.mark.parametrize(
    "sentence", ["ClickHouse raised $350 million in May.", "Getty Images sued the Orbit company in London."]
)
def test_news_that_looks_like_page_clutter_is_quoted(samples, sentence):
    samples.put(a=[item("Business", sentence)])
    assert sentence in samples.ask(" ".join(sentence.split()[:3])).answer


def test_a_compound_question_about_what_is_not_stored_is_not_answered(samples):
    answer = samples.ask(
        "Does the Quillhaven Gazette report that the Drumlow chess club bought a zeppelin, "
        "while The Orrery says the Vexmoor volcano erupted near the Hollin ice core?"
    )
    assert answer.claims == []


def test_a_compound_question_is_judged_as_one(samples):
    question = (
        "Considering the coverage of local matters in several recent reports, will the Quillhaven tram open to "
        "passengers soon, while the Hollin ice core holds pollen from 90,000 years?"
    )
    answer = samples.ask(question)
    assert (answer.status, answer.unfinished, "4 May" in answer.answer) == ("answered", [], True)


@pytest.fixture
def any_score_will_do(monkeypatch):
    for margin in ("WORTH_ADDING", "WORTH_ADDING_TO_AN_EXPLANATION"):
        monkeypatch.setattr(f"feedask.assistant.answering.choosing.{margin}", 99)


def test_a_price_is_not_padded_with_other_figures(samples, any_score_will_do):
    assert [claim.text for claim in samples.ask("星槎 X2 的售价是多少？").claims] == [
        "星槎 X2 手机于3月18日发布，售价4999元。"
    ]


def test_no_sentence_is_added_from_a_story_that_lacks_a_word_of_the_question(samples, any_score_will_do):
    samples.put(
        a=[item("", "The Lyre weir otters fish at dawn because the eels rise then.")],
        b=[item("", "The Lyre weir herons fish at dawn because the light suits their long necks.")],
    )
    assert len(samples.ask("Why do the Lyre weir otters fish at dawn?").claims) == 1


def test_another_source_with_the_same_answer_raises_confidence(shelf, monkeypatch):
    odds = []
    monkeypatch.setattr("feedask.assistant.checking.confidence.chance", lambda each: odds.append(each) or 0)
    first = [item("", "The Lyre otter census counted 91 otters this spring.")]
    shelf.put(a=first, b=[item("", "Volunteers say that their census of Lyre otters counted 91 animals in all.")])
    answer = shelf.ask("How many otters did the Lyre census count?")
    monkeypatch.setattr("feedask.assistant.checking.confidence.agreeing_sources", lambda *_: 0)
    shelf.ask("How many otters did the Lyre census count?")
    assert ("91" in answer.answer, odds[0] > odds[-1]) == (True, True)


def test_a_bare_headline_is_a_lead_for_how_and_no_sure_answer_for_who(shelf):
    shelf.put(
        Wire=[
            item("Pruning quince trees in winter", "", "https://a.example/1"),
            item("Ada Quill wins the quince prize", "", "https://a.example/2"),
        ]
    )
    how, who = shelf.ask("How to prune quince trees in winter?"), shelf.ask("Who wins the quince prize?")
    assert (how.status, how.related[0]["title"]) == ("unsure", "Pruning quince trees in winter")
    assert (who.status, who.confidence) == ("answered", "medium")
