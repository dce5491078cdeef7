"""A question about a fact: search for it, and answer with stored sentences, or with leads, or not at all."""

import re
from dataclasses import replace

from feedask.assistant.answer import Answer, Claim, Status
from feedask.assistant.answering.certainty import Judgement, judge, judge_clauses
from feedask.assistant.answering.choosing import choose, choose_for_parts, choose_leads
from feedask.assistant.answering.quotes import Quote, rank_sentences
from feedask.assistant.evidence import Draft, Evidence
from feedask.assistant.journal import Journal
from feedask.assistant.question.conversation import leans_on_context, within_context
from feedask.assistant.question.parsed import Expects, Kind, Question
from feedask.assistant.question.periods import Period
from feedask.assistant.search.hits import DAY
from feedask.assistant.search.retrieval import Rankings, Retriever
from feedask.assistant.search.tools import Tools, describe
from feedask.assistant.search.wanted import Wanted
from feedask.assistant.weights import chance, threshold, weights
from feedask.messages import say
from feedask.messages.times import range_note
from feedask.store.library import Library
from feedask.store.records import Filter, Passage
from feedask.text.figures import figure_keys
from feedask.text.passages import without_headings
from feedask.text.plain import one_line, shorten
from feedask.text.words import subject_of

FIRST_PASSAGES = 6
FAR_BEHIND = 7.0  # A passage this far below the best, in log-odds, would only distract a chat model.
NEW_SUBJECT, NEW_SUBJECT_OF_A_FOLLOW_UP = 0.4, 1.0  # The weight of a question's words that the context lacks.
NEARLY_AS_GOOD = 3.0
TRACED = 8


def gather_facts(question: Question, tools: Tools, journal: Journal) -> Evidence:
    retriever, within, notes = tools.retriever, tools.scope, []
    journal.tell("searching", what=question.searched_text)
    found = retriever.search(question, within)
    if question.phrases and not found.evidence:
        notes.append(say(question.language, "phrase_absent"))
        found = retriever.search(replace(question, phrases=()), within)
    is_settled = question.repeats_the_last or question.whole.background
    if question.context and question.kind is Kind.FACT and not is_settled:
        if _has_new_subject(question, found, tools.library):
            question = replace(question, context=None)
        else:
            question = within_context(question)
            found = retriever.search(question, within)
    hits = found.best(FIRST_PASSAGES)
    passages = [hit.passage for hit in hits if question.parts or hit.score > hits[0].score - FAR_BEHIND]
    journal.tell("found", count=len(passages))
    return Evidence(question, passages, found, is_sure=not notes, notes=notes + filter_notes(question, tools, within))


def _has_new_subject(question: Question, alone: Rankings, library: Library) -> bool:
    """Whether its words are found together elsewhere, and not in the articles that have just been cited."""
    assert question.context
    if not question.context.article_ids and not leans_on_context(question):
        return True
    wanted, cited = Wanted(question.whole, library), Filter(article_ids=tuple(question.context.article_ids))
    in_context = {term for term in wanted.rarity if library.ids_with_all([term], cited)}
    elsewhere = max((hit.found for hit in alone.best(3)), key=wanted.coverage, default=set())
    brought = wanted.weight(elsewhere - in_context)
    if leans_on_context(question):
        is_one_name = within_context(question).whole.is_variation and len(subject_of(question.text).split()) <= 2
        return not is_one_name and brought >= NEW_SUBJECT_OF_A_FOLLOW_UP and wanted.coverage(elsewhere) >= 0.7
    is_specific = wanted.weight(set(wanted.rarity)) >= 2 * NEW_SUBJECT_OF_A_FOLLOW_UP
    return is_specific or brought >= NEW_SUBJECT or wanted.weight(wanted.unknown) >= NEW_SUBJECT


def filter_notes(question: Question, tools: Tools, within: Filter) -> list[str]:
    notes = [range_note(question.language, within.since, within.until, question.now.tzinfo)] if within.is_dated else []
    undated = tools.undated(within)
    return [*notes, say(question.language, "undated_left_out", count=undated)] if undated else notes


def quote_facts(evidence: Evidence, retriever: Retriever, journal: Journal) -> Draft:
    assert evidence.rankings
    found, question = evidence.rankings, evidence.rankings.question
    rankings = rank_sentences(retriever, found)
    seen = [hit.passage for hits in found.evidence for hit in hits]
    asked = question.parts or (question.whole,)
    if question.is_compound and rankings:
        judged = [(rankings[0], judge_clauses(retriever.mode, found, rankings))]
    else:
        own = (
            _in_period_first(_on_the_variation(ranking)) for ranking in rankings if ranking[0].hit.wanted.part in asked
        )
        judged = [(ranking, _judge_fitness(retriever, found, ranking)) for ranking in own]
    for ranking, judgement in judged:
        _trace(journal, ranking, judgement)
    kept = [(ranking, each) for ranking, each in judged if each.status is Status.ANSWERED and evidence.is_sure]
    if not kept:
        close = [ranking for ranking, judgement in judged if judgement.status is not Status.NO_ANSWER]
        leads = [(lead.passage, lead.text) for lead in choose_leads(close)]
        return Draft(without_claims(evidence.question, leads, retriever), seen)
    if question.is_compound:
        answer = answer_with(choose_for_parts(rankings))
    else:
        answer = answer_with([quote for ranking, _ in kept for quote in choose(ranking, retriever.library)])
        answered = [ranking[0].hit.wanted.part for ranking, _ in kept]
        answer.unfinished = [say(question.language, "part_missing", what=p.text) for p in asked if p not in answered]
        answer.status = Status.PARTIAL if answer.unfinished else Status.ANSWERED
    first_ranking, _ = kept[0]
    return Draft(answer, seen, min(judgement.odds for _, judgement in kept), first_ranking[0].key_words)


def answer_with(quotes: list[Quote]) -> Answer:
    answer = Answer(Status.ANSWERED)
    for quote in quotes:
        claim = Claim(as_shown(quote.text))
        if quote.header:
            claim.lead = f"\n\n{quote.header}\n|{' --- |' * (quote.header.count('|') - 1)}\n"
        if all(claim.text != earlier.text for earlier in answer.claims):
            answer.add_claim(claim, [(quote.passage, quote.text)])
    return answer


def as_shown(stored: str) -> str:
    """A list or code keeps its lines."""
    return stored if re.search(r"(?m)^(?:```|- |\d+\. |\| )", stored) else without_headings(stored) or stored


def without_claims(
    question: Question, leads: list[tuple[Passage, str]], retriever: Retriever, when_empty: str = "no_answer"
) -> Answer:
    language = question.language
    if leads:
        related = [describe(passage.article, text) for passage, text in leads]
        return Answer(Status.UNSURE, say(language, "unsure"), related=related)
    answer = Answer(Status.NO_ANSWER, say(language, when_empty))
    if when_empty == "no_answer":
        answer.next_step = say(language, "try_again")
        languages = {source.language for source in retriever.library.sources.values() if source.language}
        if languages - {language} and not retriever.models:
            answer.next_step += " " + say(language, "try_semantic")
    return answer


def _on_the_variation(ranking: list[Quote]) -> list[Quote]:
    """For "what about X?", a sentence with no word of X would only repeat the last answer, if another has one."""
    part = ranking[0].hit.wanted.part
    return [quote for quote in ranking if part.share_of_the_variation(quote.found)] or ranking


def _in_period_first(ranking: list[Quote]) -> list[Quote]:
    """Where a sentence from the period asked for is nearly as good as the best, those from outside it are dropped."""
    inside = [quote for quote in ranking if not _is_outside_period(quote)]
    return inside if inside and inside[0].score > ranking[0].score - NEARLY_AS_GOOD else ranking


def _judge_fitness(retriever: Retriever, found: Rankings, ranking: list[Quote]) -> Judgement:
    judgement = judge(retriever, found, ranking)
    if judgement.status is not Status.ANSWERED:
        return judgement
    if _is_outside_period(ranking[0]):
        return judgement._replace(status=Status.UNSURE, model="outside the period")
    wants_an_explanation = ranking[0].hit.wanted.part.expects is Expects.EXPLANATION
    if wants_an_explanation and all(quote.is_title for quote in choose(ranking, retriever.library)):
        return judgement._replace(status=Status.UNSURE, model="only a headline")
    return judgement


def _is_outside_period(quote: Quote) -> bool:
    periods = quote.hit.wanted.part.periods
    return bool(periods) and not any(bears_on(period, quote.passage) for period in periods)


def bears_on(period: Period, passage: Passage) -> bool:
    """Whether it was published then or just after, or names that time. An undated article may well be from then."""
    published, (since, until) = passage.article.published_at, period.bounds
    if published is None:
        return True
    length = until - since if since and until else 0
    # A day's news is told the next day, and a year's figures in the next year. "This week" is said loosely.
    late = DAY if period.is_relative else max(length, DAY)
    early = 3 * DAY if period.is_relative and length == 7 * DAY and until and until > published else 0
    if Filter(since and since - early, until and until + late).admits(published):
        return True
    if period.is_relative or not period.since:
        return False
    named = f"month:{period.since.month}" if 0 < length < 32 * DAY else str(period.since.year)
    return named in figure_keys(f"{passage.article.title} {passage.text}")


def _trace(journal: Journal, ranking: list[Quote], judgement: Judgement) -> None:
    for quote in ranking[:TRACED]:
        scores = {"score": round(quote.score, 2), "passage_score": round(quote.hit.score, 2)}
        journal.record(
            "candidate", article_id=quote.passage.article.id, **scores, sentence=shorten(one_line(quote.text), 160)
        )
    model = weights().get(judgement.model, {})
    shares = {name: round(weight * judgement.signals.get(name, 0), 2) for name, weight in model.items()}
    largest_first = sorted(shares, key=lambda name: -abs(shares[name]))
    journal.record(
        "decision",
        status=judgement.status,
        by=judgement.model,
        chance=round(chance(judgement.odds), 2),
        needed=round(chance(threshold(judgement.model)), 2),
        reasons={name: shares[name] for name in largest_first if shares[name]},
    )
