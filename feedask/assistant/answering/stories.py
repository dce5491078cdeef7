"""Group articles into stories, and put those in a fair order."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from feedask.assistant.answering.candidates import headline
from feedask.assistant.evidence import Excerpt
from feedask.assistant.search.retrieval import Retriever
from feedask.store.library import Library
from feedask.store.records import Article, Passage
from feedask.text.figures import figure_keys, figures
from feedask.text.terms import is_cjk, overlap, terms
from feedask.text.words import FUNCTION_TERMS

SAME_STORY_SECONDS = 3 * 86_400
COMMON_TERM = 40  # A term in more titles than this finds no candidates, which keeps the work linear.
SHARED_WEIGHT = 1.4  # Of the rarity of the terms that two titles share: about three telling words.
SAME_HEADLINE, LIKE_HEADLINE = 0.5, 0.3  # Cosines of the titles' rarity-weighted terms.
SAME_MEANING, OTHER_MEANING = 0.8, 0.6  # Cosines of their openings' vectors.
REPORTS_CITED = 4


@dataclass
class Story:
    reports: list[Article]

    @property
    def independent(self) -> list[Article]:
        """One report for each source, with copies of one text counted once."""
        by_text = {article.story_id: article for article in reversed(self.reports)}
        return sorted({article.source: article for article in by_text.values()}.values(), key=self.reports.index)


def group_stories(articles: Sequence[Article], retriever: Retriever) -> list[Story]:
    """Each report is compared with the first of a story, so that no chain of likenesses joins two stories."""
    titles = [set(terms(article.title or article.summary[:120])) - FUNCTION_TERMS for article in articles]
    counts = Counter(term for title in titles for term in title)
    matcher = _Matcher(retriever)
    holders: dict[str, list[int]] = defaultdict(list)
    story_led_by: dict[int, Story] = {}
    copies: dict[int, int] = {}
    for n, (article, title) in enumerate(zip(articles, titles, strict=True)):
        telling = [term for term in title if 1 < counts[term] <= COMMON_TERM]
        shared = Counter(other for term in telling for other in holders[term])
        rivals = [other for other, count in shared.most_common(3) if count > 1]
        rivals += [copies[article.story_id]] if article.story_id in copies else []
        same = (rival for rival in rivals if matcher.is_one_story(article, title, articles[rival], titles[rival]))
        if (first := next(same, None)) is not None:
            story_led_by[first].reports.append(article)
            continue
        story_led_by[n] = Story([article])
        copies.setdefault(article.story_id, n)
        for term in telling:
            holders[term].append(n)
    return list(story_led_by.values())


class _Matcher:
    def __init__(self, retriever: Retriever) -> None:
        self._library, self._has_vectors = retriever.library, bool(retriever.models)

    def is_one_story(self, one: Article, title: set[str], other: Article, other_title: set[str]) -> bool:
        if one.story_id == other.story_id:  # Their texts are alike, but that may be a newsletter's blurb.
            return title == other_title or overlap(title, other_title) >= LIKE_HEADLINE
        apart = abs((one.published_at or one.fetched_at) - (other.published_at or other.fetched_at))
        # One feed's entries resemble each other by its habits, and two numbers or dates that differ are two events.
        numbers, other_numbers = ({term for term in each if term[0].isdigit()} for each in (title, other_title))
        numbers_differ = numbers and other_numbers and numbers.isdisjoint(other_numbers)
        if one.source == other.source or apart > SAME_STORY_SECONDS or numbers_differ:
            return False
        if overlap(title, other_title) < LIKE_HEADLINE / 2:
            return False
        shared = self._weight(title & other_title)
        likeness = shared / math.sqrt(self._weight(title) * self._weight(other_title))
        if shared < SHARED_WEIGHT or likeness < LIKE_HEADLINE:
            return False
        meaning = self._meaning(one, other)
        if meaning is None:
            return likeness >= SAME_HEADLINE
        return meaning >= (OTHER_MEANING if likeness >= SAME_HEADLINE else SAME_MEANING)

    def _weight(self, title: set[str]) -> float:
        return sum(self._library.rarity(term) / (2 if is_cjk(term) else 1) for term in title)

    def _meaning(self, one: Article, other: Article) -> float | None:
        if not self._has_vectors:
            return None
        from feedask.models.vector_index import story_vectors

        vectors = story_vectors(self._library, self._library.openings([one, other]))
        return float(vectors[one.id] @ vectors[other.id]) if len(vectors) == 2 else None


def in_fair_order(stories: list[Story]) -> list[Story]:
    """Sources take turns, each with its most widely reported story first, so that a busy one drowns no other."""
    turns: Counter[str] = Counter()
    ranked = []
    for n, story in enumerate(sorted(stories, key=lambda story: -len(story.independent))):
        # A shared story is the turn of whichever of its sources has had fewest lines, and is told by that one.
        teller = min(story.independent, key=lambda article: turns[article.source])
        turns[teller.source] += 1
        told = Story([teller, *(article for article in story.reports if article is not teller)])
        ranked.append((turns[teller.source], n, told))
    return [story for _, _, story in sorted(ranked, key=lambda each: each[:2])]


def bearing_out(line: str, reports: Sequence[tuple[Passage, str]]) -> tuple[tuple[Passage, str], ...]:
    """The other reports of a story that may be cited for a line: those that give its amounts too."""
    amounts = {figure.key for figure in figures(line) if figure.is_amount}
    return tuple((p, text) for p, text in reports if amounts <= figure_keys(f"{p.article.title} {p.text}"))


def story_lines(stories: list[Story], library: Library) -> list[Excerpt]:
    """Each story's headline, cited to every report of it."""
    lines = []
    for story in stories:
        reports = [
            (passage, text)
            for passage in library.openings(story.independent[:REPORTS_CITED])
            if (text := headline(passage))
        ]
        if reports:
            lines.append(Excerpt(*reports[0], also=tuple(reports[1:])))
    return lines
