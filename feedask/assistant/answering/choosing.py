"""From ranked sentences to the few that make an answer, or its leads."""

from dataclasses import replace

from feedask.assistant.answering.quotes import Quote, widened
from feedask.assistant.question.parsed import Expects
from feedask.assistant.search.retrieval import take_turns
from feedask.assistant.search.wanted import analyse
from feedask.store.library import Library
from feedask.text.figures import figure_keys
from feedask.text.plain import head
from feedask.text.quotable import end_of_block, list_around
from feedask.text.terms import overlap, squash

MAX_QUOTES, MAX_QUOTES_FOR_PARTS, MAX_LEADS = 3, 5, 3
WORTH_ADDING, WORTH_ADDING_TO_AN_EXPLANATION = 1.5, 2.2  # How far below the best, in log-odds.
WORTH_ADDING_FOR_A_PART, WORTH_A_LEAD = 3.0, 6.0
NEAR_REPEAT = 0.6
LEAD_BYTES, BLOCK_BYTES = 400, 1500


def choose(ranking: list[Quote], library: Library) -> list[Quote]:
    """The sentence that answers, and any other that is nearly as likely to, on the same story."""
    best = ranking[0]
    wants_an_explanation = best.hit.wanted.part.expects is Expects.EXPLANATION
    margin = WORTH_ADDING_TO_AN_EXPLANATION if wants_an_explanation else WORTH_ADDING
    # The sentence that best matches a long question often only repeats it.
    floor = best.score - (WORTH_ADDING_FOR_A_PART if best.hit.wanted.is_long else margin)
    chosen = [_with_its_block(best, library, wants_an_explanation)]
    for quote in ranking[1:]:
        could_answer = not quote.signals["asks"] and quote.signals["figure"] >= best.signals["figure"]
        is_worth_it = quote.score >= floor and could_answer and _is_same_story(quote, best)
        if is_worth_it and len(chosen) < MAX_QUOTES and not any(_repeats(quote, earlier) for earlier in chosen):
            chosen.append(_with_its_block(quote, library, False))
    is_one_passage = all(quote.passage.id == best.passage.id for quote in chosen)
    return sorted(chosen, key=lambda quote: quote.start) if wants_an_explanation and is_one_passage else chosen


def choose_for_parts(rankings: list[list[Quote]]) -> list[Quote]:
    """The parts of a question take turns."""
    close = _near_the_best(rankings, WORTH_ADDING_FOR_A_PART)
    return take_turns(close, lambda quote: quote.hit.score, _repeats, MAX_QUOTES_FOR_PARTS)


def choose_leads(rankings: list[list[Quote]]) -> list[Quote]:
    """Each with the sentences beside it, since a lead is read to see whether it is the thing."""
    close = _near_the_best(rankings, WORTH_A_LEAD)
    leads: list[Quote] = []
    for quote in take_turns(close, lambda quote: quote.score, lambda *_: False, 4 * MAX_LEADS):
        # A lead is shown with its article's title.
        is_shown = quote.is_title and any(lead.passage.article.id == quote.passage.article.id for lead in leads)
        if len(leads) < MAX_LEADS and not is_shown and not any(_repeats(quote, lead) for lead in leads):
            leads.append(widened(quote, LEAD_BYTES))
    return leads


def _near_the_best(rankings: list[list[Quote]], margin: float) -> list[list[Quote]]:
    return [[quote for quote in ranking if quote.score >= ranking[0].score - margin] for ranking in rankings]


def _with_its_block(quote: Quote, library: Library, wants_steps: bool) -> Quote:
    """A sentence that ends in a colon brings its list or code, and a step brings the other steps."""
    text, end = quote.passage.text, quote.end
    if quote.is_title:
        return quote
    if wants_steps and (steps := list_around(text, quote.start)):
        start, end = steps
    elif quote.text.endswith((":", "：")):
        following = [
            p.text for p in library.passages([quote.passage.id + 1]) if p.article.id == quote.passage.article.id
        ]
        text += "".join(following)
        start, end = quote.start, end_of_block(text, end)
        if end == quote.end:  # It introduces a plain sentence.
            end = next((each.end for each in analyse(text).sentences if each.start >= end), end)
    else:
        return quote
    block = text[start:end].rstrip()
    if len(block.encode()) > BLOCK_BYTES:
        block = head(block, BLOCK_BYTES).rpartition("\n")[0] or quote.text
    return replace(quote, text=block, start=start)


def _is_same_story(quote: Quote, best: Quote) -> bool:
    """Another article's sentence must have all that the best one has of the question."""
    if quote.passage.article.story_id == best.passage.article.story_id:
        return True
    wanted = best.hit.wanted
    return wanted.coverage(quote.found) >= max(wanted.coverage(best.found) - 0.1, 0.5)


def _repeats(quote: Quote, earlier: Quote) -> bool:
    if quote.passage.id == earlier.passage.id and (
        quote.has_position(earlier.start) or earlier.has_position(quote.start)
    ):
        return True
    own, seen = set(quote.terms), set(earlier.terms)
    differs_in_number = any(t[0].isdigit() for t in own - seen) and any(t[0].isdigit() for t in seen - own)
    has_the_same_words = overlap(own, seen) > NEAR_REPEAT or len(own - seen) <= len(own) / 8
    return _gives_the_same_answer(quote, earlier) or (has_the_same_words and not differs_in_number)


def _gives_the_same_answer(quote: Quote, earlier: Quote) -> bool:
    if quote.key_words:
        return squash(quote.key_words) in squash(earlier.text)
    given = figure_keys(quote.text) if quote.hit.wanted.part.asks_for_a_figure else set()
    return bool(given) and given <= figure_keys(earlier.text)
