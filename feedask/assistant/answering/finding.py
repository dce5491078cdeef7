"""Find the one article that is meant."""

from feedask.assistant.answering.candidates import Candidate, dated, rank_articles, telling_sentence
from feedask.assistant.evidence import Evidence, Excerpt
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.search.tools import Tools
from feedask.assistant.weights import chance, threshold

RUNNER_UP = 1.0  # How close behind the best, in log-odds, a second article must be to be shown.
NOTHING_LIKE_IT, WORTH_A_GUESS = -2.5, 1.0


def meant_articles(question: Question, tools: Tools, journal: Journal) -> tuple[list[Candidate], bool]:
    """The likeliest, and whether the first is likely enough to be given as the one."""
    candidates = rank_articles(question, tools.retriever, tools.scope)
    model = f"{tools.retriever.mode}.meant"
    for each in candidates[:5]:
        journal.record(
            "candidate", article_id=each.article.id, score=round(each.hits[0].score, 2), sentence=each.article.title
        )
    odds = candidates[0].odds(model) if candidates else NOTHING_LIKE_IT
    journal.record(
        "decision",
        by=model,
        chance=round(chance(odds + threshold(model)), 2),
        needed=round(chance(threshold(model)), 2),
    )
    if odds <= NOTHING_LIKE_IT:
        return [], False
    if question.kind is Kind.SUMMARY:  # It opens with the article's title, so a wrong guess is plain to see.
        odds += WORTH_A_GUESS
    is_sure = odds > 0
    best_of_story: dict[int, Candidate] = {}
    for each in candidates:
        best_of_story.setdefault(each.article.story_id, each)
    most, margin = (2, RUNNER_UP) if is_sure else (3, 3 * RUNNER_UP)
    lowest = candidates[0].hits[0].score - margin
    return [each for each in list(best_of_story.values())[:most] if each.hits[0].score > lowest], is_sure


def gather_find(question: Question, tools: Tools, journal: Journal) -> Evidence:
    journal.tell("searching", what=question.whole.text)
    candidates, is_sure = meant_articles(question, tools, journal)
    excerpts = []
    for n, candidate in enumerate(candidates):
        passage, sentence = telling_sentence(candidate, question, tools.retriever, with_models=n == 0)
        if is_sure and passage.article.title not in ("", sentence):
            excerpts.append(Excerpt(passage, passage.article.title, dated(question, passage.article), "\n\n"))
        excerpts.append(Excerpt(passage, sentence, lead="\n\n"))
    return Evidence(
        question, [hit.passage for each in candidates for hit in each.hits[:2]], excerpts=excerpts, is_sure=is_sure
    )
