"""Say whether the feeds agree with the user's correction."""

from dataclasses import replace

from feedask.assistant.answer import Usage
from feedask.assistant.answering.facts import answer_with, gather_facts, quote_facts
from feedask.assistant.answering.quotes import rank_sentences
from feedask.assistant.checking.polarity import clauses, is_negated
from feedask.assistant.evidence import Draft
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.search.tools import Tools
from feedask.assistant.search.wanted import Wanted
from feedask.messages import say
from feedask.text.figures import Figure, figures
from feedask.text.terms import terms
from feedask.text.units import UNITS
from feedask.text.words import content_terms

ON_SUBJECT = 0.5


def answer_correction(question: Question, tools: Tools, journal: Journal) -> Draft:
    """Search again with what the user says is right, and see whether a sentence on the subject has it."""
    retriever, correction = tools.retriever, question.correction
    asked = replace(question, kind=Kind.FACT, context=None)
    with_value = replace(asked, whole=replace(asked.whole, text=f"{asked.whole.text} {correction}"), parts=())
    found = retriever.search(with_value, tools.scope)
    wanted = Wanted(asked.whole, tools.library)
    quotes = [quote for ranking in rank_sentences(retriever, found) for quote in ranking[:5]]
    agreeing = [
        quote
        for quote in quotes
        if wanted.coverage(quote.found) >= ON_SUBJECT and _agrees(quote.text, correction, wanted)
    ]
    seen = [hit.passage for hits in found.evidence for hit in hits]
    if agreeing:
        draft = Draft(answer_with(agreeing[:2]), seen)
    else:
        draft = quote_facts(gather_facts(asked, tools, journal), retriever, journal)
    draft.answer.notes.append(say(question.language, "agree" if agreeing else "disagree"))
    draft.answer.usage = Usage(tool_calls=2)
    return draft


def _agrees(sentence: str, correction: str, wanted: Wanted) -> bool:
    given = figures(correction)

    def states_it(clause: str) -> bool:
        theirs = figures(clause)
        has_figures = all(any(_is_same(figure, other) for other in theirs) for figure in given)
        has_value = has_figures if given else set(content_terms(correction)) <= set(terms(clause))
        return has_value and (not wanted.part.asks_for_a_figure or wanted.has_kind(clause.title()))

    said = clauses(sentence) if len(given) == 1 else [sentence]
    lacks_the_negation = is_negated(correction) and not is_negated(sentence)
    return not lacks_the_negation and any(map(states_it, said))


def _is_same(given: Figure, stored: Figure) -> bool:
    """A bare number agrees whatever it counts, but dollars are not pounds."""
    is_same_unit = given.unit == stored.unit or (given.unit not in UNITS and terms(given.unit) == terms(stored.unit))
    return given.key == stored.key and (is_same_unit or not given.is_amount)
