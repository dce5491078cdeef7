"""Make a follow-up into a question that stands alone. Earlier answers lend it names, never evidence."""

import re
from datetime import UTC, datetime
from difflib import SequenceMatcher
from typing import NamedTuple

from feedask.assistant.answer import Answer
from feedask.assistant.question.periods import find_periods
from feedask.assistant.question.understanding import Question
from feedask.messages import say
from feedask.text.figures import MONTH
from feedask.text.terms import CJK_RUN, fold
from feedask.text.words import content_terms, names

_PRONOUN = re.compile(
    r"\b(?:[Ii]ts?|[Tt]hey|[Tt]hem|[Tt]heir|[Hh]e|[Hh]i[ms]|[Ss]he|[Hh]er)\b"
    r"(?! (?:true|possible|takes? (?:to|the|an?)|(?:going to )?(?:rain|snow)\w*)\b)"
    r"|\b(?:that|this)(?: one)?(?=\s*\??$| (?:cost|happen|mean)\b)"
    r"|(?<![其吉])[它他她][们們]?|[这那這][个個款家](?![月星礼])"
)
_PERSON = re.compile(r"he|him|his|she|her|[他她]", re.IGNORECASE)
_ELLIPSIS = re.compile(r"(?:(?:and )?(?:what|how) about|and) (.+?)[?.]*|那?[么麼]?(.+?)呢[?？]?", re.IGNORECASE)
_CORRECTION = re.compile(
    r"(?:no[,.!]? )?(?:(?:that|this|it)(?:['’]s| is) (?:wrong|incorrect|not (?:right|correct|true))"
    r"|wrong(?=[,.:!])|no(?=,? it(?:['’]s| is| was) )"
    r"|correction:|actually(?=,? it(?:['’]s| is| was) )"
    r"|(?:不[对對]|你?[说說]?[错錯]了|更正)(?=[\W是应應其]|$))[\s,.;:!，。：！—-]*"
    r"(?:it(?:['’]s| is| was| should be)(?: actually)? |(?:应该|應該|其实|其實)?是)?\s*(.*?)[.。!！]*",
    re.IGNORECASE,
)
_NAME_PHRASE = re.compile(r"[A-Z][\w'’+#-]*(?:\.\d+)*(?: (?:[A-Z][\w'’+#-]*|\d+(?:\.\d+)*\w*))*", re.ASCII)
_CHOICE = re.compile(r",? (?:and|or|vs\.?|versus|than) (?:the )?")
_PREDICATE = re.compile("售价|价格|发布|上市|开通|推出|宣布|开放|[卖有在要会能将用]|多[少久大长高]|几")
_NUMBER = r"\d+(?:\.\d+)*"
_ATTRIBUTE = re.compile(r"\b(?:prices?|costs?|dates?|size|weight|battery|specs|reasons?|results?|reviews?|release)\b")
SHORT_REPLY_TERMS = 6


class Resolved(NamedTuple):
    text: str
    ask_back: str | None = None
    correction: str | None = None  # What the user says is right. `text` is then the question that it corrects.


def resolve(question: Question, last: Answer | None) -> Resolved:
    text, language = question.text, question.language
    if last and (correction := _CORRECTION.fullmatch(text)):
        if not content_terms(correction[1]):
            return Resolved(last.understood, ask_back=say(language, "what_is_right"))
        return Resolved(last.understood, correction=correction[1])
    if pronoun := _dangling_pronoun(question, has_context=bool(last)):
        options = _subjects(last, is_person=bool(_PERSON.fullmatch(pronoun[0]))) if last else []
        if len(options) > 1 and re.fullmatch("they|them|their|.[们們]", pronoun[0], re.IGNORECASE):
            options = [(" and " if language == "en" else "和").join(options)]
        if len(options) != 1:
            listed = say(language, "or").join(options)
            return Resolved(
                text, ask_back=say(language, "which" if options else "unclear", word=pronoun[0], options=listed)
            )
        return Resolved(_fill(text, pronoun, options[0]))
    if not last:
        return Resolved(text)
    is_short_reply = len(question.whole.terms) <= SHORT_REPLY_TERMS and not text.endswith(("?", "？"))
    if last.status == "clarify" and is_short_reply and (pronoun := _PRONOUN.search(last.understood)):
        return Resolved(_fill(last.understood, pronoun, text.rstrip(".。")))
    return Resolved(_complete(question, last))


def _dangling_pronoun(question: Question, has_context: bool) -> re.Match[str] | None:
    """A pronoun with nothing before it in the question that it could stand for."""
    pronoun = _PRONOUN.search(question.text)
    if (
        not pronoun
        or names(question.text[: pronoun.start()])
        or len(content_terms(question.text[: pronoun.start()])) > 1
    ):
        return None
    is_bare = not names(question.text) and len(question.whole.terms) <= 2
    return pronoun if is_bare or (has_context and len(question.whole.terms) <= SHORT_REPLY_TERMS) else None


def _fill(text: str, pronoun: re.Match[str], subject: str) -> str:
    return (
        text[: pronoun.start()]
        + subject
        + "'s" * (pronoun[0].lower() in ("its", "their", "his"))
        + text[pronoun.end() :]
    )


def _complete(question: Question, last: Answer) -> str:
    """ "And last month?" and "What about Rust?" ask the last question again, with one thing changed."""
    if re.fullmatch(r"(?:why|为什么|為什麼)\W*", question.text, re.IGNORECASE):
        return f"{question.text.rstrip('?？')}: {last.understood}"
    ellipsis, periods = _ELLIPSIS.fullmatch(question.text), question.whole.periods
    rest = (ellipsis[1] or ellipsis[2]) if ellipsis else question.text.rstrip("?？.。")
    if periods and rest in question.text[periods[0].start : periods[-1].end]:
        asked = last.understood
        for old in reversed(find_periods(asked, question.now)):
            asked = asked[: old.start].rstrip() + asked[old.end :]
        return f"{rest}{asked}" if question.language == "zh" else f"{asked.rstrip('?. ').strip()} {rest}?"
    if ellipsis and re.fullmatch(_NUMBER, rest) and len(re.findall(_NUMBER, last.understood)) == 1:
        return re.sub(_NUMBER, rest, last.understood)
    subjects = _subjects(last, is_person=False)
    if not ellipsis or len(subjects) != 1 or subjects[0] in rest:
        return question.text
    is_question = bool(question.whole.kind) or bool(re.match(r"(?:what|how|why|is|does|did)\b", rest))
    is_attribute = is_question or (
        bool(_ATTRIBUTE.search(rest)) if question.language == "en" else bool(_PREDICATE.search(rest))
    )
    if is_attribute:
        return f"{subjects[0]}{rest}？" if question.language == "zh" else f"{subjects[0]}: {rest}?"
    return last.understood.replace(subjects[0], re.sub("^the ", "", rest))


def _subjects(last: Answer, is_person: bool) -> list[str]:
    """What the last exchange was about. More than one means that a reference to it is unclear."""
    asked = last.understood
    cited = " ".join(f"{citation.title} {citation.quote}" for citation in last.citations)
    sources = " ".join(citation.source for citation in last.citations)
    if is_person and last.claims and re.search(r"\bwho\b", asked, re.IGNORECASE):
        named = [phrase for phrase in _name_phrases(last.claims[0].text) if " " in phrase and phrase not in asked]
        if named:
            return named[:3]
    if is_person and re.search("[谁誰]", asked):  # The answer's sentence starts with the name, if it is anywhere.
        return re.findall(r"^([\u4e00-\u9fff]{2,3}?)(?:以|是|获|夺|赢|当选|在)", last.answer)
    if CJK_RUN.search(asked):
        return _chinese_subjects(asked, cited)
    phrases = [phrase for phrase in _name_phrases(asked) if f"{phrase} say" not in asked or phrase not in sources]
    if len(phrases) > 1 and re.search(
        rf"{re.escape(phrases[0])}(?: \w+){{0,2}}{_CHOICE.pattern}{re.escape(phrases[1])}", asked
    ):
        return [_with_nouns(phrase, asked, cited) for phrase in phrases[:3]]
    if phrases:
        return [_with_nouns(phrases[0], asked, cited)]
    words = re.findall(r"[\w'-]+", asked)
    if re.search(r"\b(?:do|does|did|will)\b", asked) and len(content_terms(asked)) > 1:
        words.pop()  # "When does the tram open?" ends in its verb.
    topic = " ".join(
        word
        for word in words
        if content_terms(word) and re.search(rf"\b{re.escape(word)}\b", cited or asked, re.IGNORECASE)
    )
    return [topic] if topic and not last.is_news and last.status != "clarify" else []


def _name_phrases(text: str) -> list[str]:
    phrases = []
    for match in _NAME_PHRASE.finditer(text):
        first, _, rest = match[0].partition(" ")
        is_opener = not content_terms(first) or (
            match.start() == 0 and not rest and first not in names(text) and text.endswith("?")
        )
        phrase = re.sub("['’]s$", "", rest if is_opener else match[0])
        if content_terms(phrase) and not re.fullmatch(rf"(?:{MONTH}|\w+day)(?: \d+)*", phrase, re.IGNORECASE):
            phrases.append(phrase)
    return list(dict.fromkeys(phrases))


def _with_nouns(name: str, asked: str, cited: str) -> str:
    """Grow "Halden" to "Halden tram" while the cited text has that phrase too. The last word is the verb."""
    for word in re.findall(r"[\w-]+", asked.partition(name)[2])[:-1][:2]:
        if not content_terms(word) or not re.search(
            rf"\b{re.escape(name)} (?:\w+ )?{re.escape(word)}\b", cited, re.IGNORECASE
        ):
            break
        name = f"{name} {word}"
    return name


def _chinese_subjects(asked: str, cited: str) -> list[str]:
    """Chinese puts the topic first, so the subject is what stands before the first verb or function word."""
    for period in reversed(find_periods(asked, datetime.now(UTC))):
        asked = asked[: period.start] + asked[period.end :]
    topic = next(
        (piece for piece in re.split(r"[\0，？?]", _PREDICATE.sub("\0", asked)) if len(piece.strip()) > 1),
        "",
    )
    options = [option.strip() for option in re.split("还是|[和与跟、]", topic) if len(option.strip()) > 1]
    if len(options) == 1 and cited:
        common = SequenceMatcher(None, fold(options[0]), fold(cited), autojunk=False).find_longest_match()
        return [options[0][: common.size]] if common.a == 0 and common.size > 3 else options
    return options
