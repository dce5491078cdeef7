"""Correct a mistyped English word from the store's own vocabulary."""

import re
import string

from feedask.store.library import SMALLEST_SAMPLE, Library
from feedask.store.records import Filter
from feedask.text.terms import terms
from feedask.text.words import content_terms, words_of

SHORTEST, LONGEST = 5, 20
SURE_LENGTH = 7  # A word this long is seldom one slip from another.
MOST_CORRECTED = 3
_WORD = re.compile(r"(?<![A-Za-z\d'’.])[A-Za-z]+(?![A-Za-z\d'’])")


def find_corrections(text: str, library: Library) -> dict[str, str]:
    """For each word that the store lacks: one a slip away, which it has together with another word of the question."""
    own = set(content_terms(text))
    known = [term for term in own if library.frequency(term)]
    company = sorted(known, key=library.frequency)[:2]
    if len(known) == len(own):
        return {}
    named = {word for source in library.sources.values() for word in words_of(source.name)}
    unquoted = _WORD.findall(re.sub(r'"[^"]*"|“[^”]*”', " ", text))
    unknown = [
        word
        for word in unquoted
        if SHORTEST <= len(word) <= LONGEST and word.lower() not in named and own.difference(known) & set(terms(word))
    ]
    if not known and library.passage_count < SMALLEST_SAMPLE:
        # A small store lacks many real words, and with no other word there is nothing to confirm a guess.
        unknown = [word for word in unknown if len(word) >= SURE_LENGTH]
    if len(unknown) > MOST_CORRECTED or (len(own) > 1 and len(unknown) > len(known)):
        return {}  # The subject is not in the store, and its words are not slips.
    return {word: better for word in unknown if (better := _correction(word, company, library))}


def respell(text: str, corrections: dict[str, str]) -> str:
    for wrong, right in corrections.items():
        text = re.sub(
            rf"(?<![A-Za-z]){re.escape(wrong)}(?![A-Za-z])", right.replace("\\", ""), text, flags=re.IGNORECASE
        )
    return text


def _correction(word: str, company: list[str], library: Library) -> str | None:
    spellings: dict[str, list[str]] = {}
    for spelling in _one_slip_away(word.lower()):
        for term in terms(spelling):
            spellings.setdefault(term, []).append(spelling)
    counts = library.known_terms(spellings)
    for term in sorted(counts, key=lambda term: -counts[term])[:5]:
        together = [[term, other] for other in company] or [[term]]
        ids = [passage_id for pair in together for passage_id in library.match([], Filter(), 3, required=pair)]
        pattern = rf"\b(?:{'|'.join(spellings[term])})\b"
        for passage in library.passages(ids):
            if written := re.search(pattern, f"{passage.text} {passage.article.labels}", re.IGNORECASE | re.ASCII):
                return written[0]
    return None


def _one_slip_away(word: str) -> set[str]:
    """A letter dropped, added, changed, or swapped with its neighbour. People seldom miss the first."""
    found = set()
    for n in range(1, len(word) + 1):
        before, after = word[:n], word[n:]
        found |= {before + after[1:], before + after[1:2] + after[:1] + after[2:]}
        found |= {before + letter + rest for letter in string.ascii_lowercase for rest in (after, after[1:])}
    return found - {word}
