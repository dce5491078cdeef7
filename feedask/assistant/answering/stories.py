"""Group new articles into stories, and rank those for a digest or for "what's new"."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from feedask.assistant.answer import Answer
from feedask.store.library import Library
from feedask.store.records import Article, Passage
from feedask.text.quotable import is_prose, needs_context, without_marker
from feedask.text.sentences import sentences
from feedask.text.terms import is_cjk
from feedask.text.words import content_terms

SAME_STORY = 0.22  # Cosine of the rarity-weighted words of title and summary.
SAME_STORY_SECONDS = 4 * 86_400
COMMON_TERM = 12  # A term in more articles than this finds no candidates, which keeps the work linear.
PER_SOURCE = 5
REPORTS_CITED = 4


@dataclass
class Story:
    reports: list[Article]

    @property
    def independent(self) -> list[Article]:
        """One report for each source, with copies of one text counted once."""
        by_text = {article.story_id: article for article in reversed(self.reports)}
        return sorted({article.source: article for article in by_text.values()}.values(), key=self.reports.index)


def group(articles: Sequence[Article]) -> list[Story]:
    words = [set(content_terms(f"{article.title} {article.summary[:200]}")) for article in articles]
    titles = [set(content_terms(article.title)) for article in articles]
    counts = Counter(term for each in words for term in each)
    weight = {term: math.log(1 + len(articles) / count) ** 2 for term, count in counts.items()}
    lengths = [math.sqrt(sum(map(weight.__getitem__, each))) for each in words]
    holders: dict[str, list[int]] = defaultdict(list)
    stories: list[Story] = []
    story_of: dict[int, Story] = {}
    for n, article in enumerate(articles):
        rare = [term for term in words[n] if 1 < counts[term] <= COMMON_TERM]
        shared = Counter(other for term in rare for other in holders[term])
        story = story_of.get(article.story_id)
        for other, count in shared.most_common(3):
            cosine = sum(map(weight.__getitem__, words[n] & words[other])) / (lengths[n] * lengths[other])
            is_alike = (count > 2 and cosine >= SAME_STORY) or _headlines_agree(titles[n], titles[other], counts)
            if not story and is_alike and _may_be_one_story(article, articles[other]):
                story = story_of[articles[other].story_id]
        if not story:
            stories.append(story := Story([]))
        story.reports.append(article)
        story_of[article.story_id] = story
        for term in rare:
            holders[term].append(n)
    return stories


def _headlines_agree(one: set[str], other: set[str], counts: Counter[str]) -> bool:
    shared = [term for term in one & other if counts[term] <= COMMON_TERM]
    return len(shared) >= max(4 if any(map(is_cjk, shared)) else 2, min(len(one), len(other)) / 2)


def _may_be_one_story(one: Article, other: Article) -> bool:
    """One feed's entries resemble each other through its boilerplate, so only other sources' reports are matched."""
    apart = abs((one.published_at or one.fetched_at) - (other.published_at or other.fetched_at))
    return one.source != other.source and apart <= SAME_STORY_SECONDS


def top_stories(stories: list[Story], limit: int) -> list[Story]:
    """The most widely carried first. Then sources take turns, newest first, so that a busy one drowns no other."""
    turns: Counter[str] = Counter()
    ranked = []
    for n, story in enumerate(stories):
        turns[story.reports[0].source] += 1
        reach = len(story.independent), len({source for report in story.reports for source in report.sources})
        ranked.append(((-reach[0], -reach[1]), turns[story.reports[0].source], n))
    fair_share = max(PER_SOURCE, limit // (len(turns) or 1))
    return [stories[n] for reach, turn, n in sorted(ranked) if turn <= fair_share or reach[0] < -1][:limit]


def openings(library: Library, stories: list[Story]) -> list[list[Passage]]:
    """The first passage of each report that is to be cited, story by story."""
    found = {
        p.article.id: p for p in library.openings([a for story in stories for a in story.independent[:REPORTS_CITED]])
    }
    return list(filter(None, ([found[a.id] for a in story.independent if a.id in found] for story in stories)))


def list_stories(answer: Answer, stories: list[list[Passage]]) -> None:
    """A line for each story: its headline, cited to every report of it."""
    for reports in stories:
        quotes = [
            (passage, headline) for passage in reports if (headline := passage.article.title or _opening(passage))
        ]
        if quotes:
            answer.add_claim(quotes[0][1], quotes, lead="\n- ")


def _opening(passage: Passage) -> str:
    found = [without_marker(sentence) for sentence in sentences(passage.text)]
    return next((each for each in found if is_prose(each) and not needs_context(each)), "".join(found[:1]))
