"""How likely an answer is to be right: low, medium or high."""

from feedask.assistant.answer import Confidence
from feedask.assistant.evidence import Draft
from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.search.wanted import analyse
from feedask.assistant.weights import chance
from feedask.text.figures import figure_keys, figures
from feedask.text.terms import overlap, terms
from feedask.text.words import names

HIGH, MEDIUM = 0.8, 0.6
PER_AGREEING_SOURCE, DISPUTED, UNVERIFIED = 0.7, -1.5, -1.0  # In log-odds.
CHECKED = 1.0  # For a writer that gives no odds of its own.
ON_SUBJECT, SAME_WORDING = 0.6, 0.8


def confidence_in(draft: Draft, question: Question, *, is_disputed: bool) -> Confidence:
    if not draft.answer.claims:
        return Confidence.LOW
    odds = CHECKED if draft.odds is None else draft.odds
    if question.kind is Kind.FACT:
        odds += PER_AGREEING_SOURCE * min(agreeing_sources(draft, question), 2)
    if is_disputed:
        odds = min(odds + DISPUTED, CHECKED)
    if question.kind is Kind.FACT and all(each.quote == each.title for each in draft.answer.citations):
        odds = min(odds, CHECKED)  # A headline may name the matter without telling it.
    if draft.answer.unverified:
        odds += UNVERIFIED
    if chance(odds) >= HIGH:
        return Confidence.HIGH
    return Confidence.MEDIUM if chance(odds) >= MEDIUM else Confidence.LOW


def agreeing_sources(draft: Draft, question: Question) -> int:
    """How many other sources give the same answer in words of their own. A copy of the story is no second opinion."""
    first = draft.answer.citations[0]
    asked, said = set(question.whole.terms), set(terms(first.quote))
    exact = {figure.key for figure in figures(draft.key_words or first.quote) if figure.is_exact}
    given = exact - figure_keys(question.text)
    key_terms = set(terms(draft.key_words or " ".join(names(first.quote)))) - asked
    story = next(passage.article.story_id for passage in draft.seen if passage.article.id == first.article_id)
    agreeing = set()
    for passage in draft.seen:
        article = passage.article
        if article.story_id == story or article.source in first.sources:
            continue
        for sentence in analyse(passage.text).sentences:
            own = set(sentence.terms)
            is_on_subject = len(asked & (own | analyse(article.title).terms)) >= ON_SUBJECT * len(asked)
            if given:
                has_it = given <= figure_keys(passage.text[sentence.start : sentence.end])
            else:
                has_it = bool(key_terms) and key_terms <= own
            if is_on_subject and has_it and overlap(own, said) < SAME_WORDING:
                agreeing.add(article.source)
    return len(agreeing)
