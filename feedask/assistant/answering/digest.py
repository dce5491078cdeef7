"""The digest: a line for each new story, and what new articles say to the questions being watched."""

from dataclasses import replace

from feedask.assistant.answer import Answer, Status
from feedask.assistant.answering.candidates import opening_sentence
from feedask.assistant.answering.facts import gather_facts, quote_facts
from feedask.assistant.answering.stories import group_stories, in_fair_order, story_lines
from feedask.assistant.answering.topics import gather_news, gather_topic
from feedask.assistant.answering.writing import add_excerpts
from feedask.assistant.evidence import Evidence, Excerpt
from feedask.assistant.journal import Journal
from feedask.assistant.question.parsed import Kind, Question
from feedask.assistant.question.understanding import understand
from feedask.assistant.search.tools import Tools
from feedask.messages import say
from feedask.store.records import Article, Filter

DIGEST_STORIES = 30


def gather_digest(question: Question, articles: list[Article], total: int, tools: Tools, journal: Journal) -> Evidence:
    """`articles` are the newest of the `total` that are new."""
    journal.tell("listing")
    stories = in_fair_order(group_stories(articles, tools.retriever))
    sources = len({story.reports[0].source for story in stories})
    shown = stories[: max(DIGEST_STORIES, sources)]
    excerpts = []
    for line in story_lines(shown, tools.library):
        excerpts.append(line._replace(label=line.passage.article.source))
        if (sentence := opening_sentence(line.passage)) not in ("", line.text):
            excerpts.append(Excerpt(line.passage, sentence, lead="\n  "))
    left_out = total - sum(len(story.reports) for story in shown)
    journal.tell("found", count=total)
    passages = list({excerpt.passage.id: excerpt.passage for excerpt in excerpts}.values())
    notes = [say(question.language, "more", count=left_out)] if left_out else []
    return Evidence(
        question, passages, excerpts=excerpts, total=total, left_out=left_out, notes=notes, when_empty="nothing_new"
    )


def with_skipped_stories(answer: Answer, evidence: Evidence) -> Answer:
    """A digest is shown once, so whatever story a chat model has skipped keeps its own line."""
    cited = {citation.article_id for citation in answer.citations}
    skipped = [each for each in evidence.excerpts if each.passage.article.id not in cited]
    add_excerpts(answer, skipped)
    if skipped and answer.status is not Status.PARTIAL:
        answer.status, answer.related = Status.ANSWERED, []
    return answer


def answer_watched(words: str, articles: list[Article], tools: Tools, told: set[str]) -> Answer:
    """What these articles say to a watched question, but for the quotes that have been `told`."""
    question = understand(words, None, tools.library, tools.now)
    # "This week" was said when the watch began, and these articles are the news whatever their dates.
    question = replace(question, whole=replace(question.whole, periods=()), ask_back="")
    tools, journal = tools.narrowed(Filter(article_ids=tuple(article.id for article in articles))), Journal()
    nothing = Answer(Status.NO_ANSWER)
    if question.whole.text:
        if not (likely := tools.retriever.likely_articles(question.whole, tools.scope)):
            return nothing
        tools = tools.narrowed(Filter(article_ids=tuple(likely)))
    if question.kind is Kind.FACT:
        answer = quote_facts(gather_facts(question, tools, journal), tools.retriever, journal).answer
    else:
        gather = gather_topic if question.subject else gather_news
        evidence = gather(question, tools, journal)
        answer = Answer(Status.ANSWERED)
        add_excerpts(answer, [each for each in evidence.excerpts if evidence.is_sure and each.text not in told])
    is_news = answer.claims and answer.citations[0].quote not in told
    return answer if is_news else nothing
