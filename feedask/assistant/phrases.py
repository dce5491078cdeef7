"""The product's own words, in English and Chinese."""

from datetime import datetime, tzinfo

PHRASES = {
    # Answers
    "no_answer": ("Your feeds do not say.", "你的订阅里没有提到。"),
    "no_news": ("Your feeds have nothing from that time.", "你的订阅里没有这段时间的文章。"),
    "nothing_found": ("Nothing found.", "没有找到。"),
    "nothing_new": ("Nothing new.", "没有新文章。"),
    "help": (
        "Ask about anything in your feeds, or try “What's new this week?”. Every answer names its sources.",
        "可以问我订阅里的任何内容，比如“最近有什么新闻”。我只根据已保存的文章回答，并注明出处。",
    ),
    "unclear": ("What does “{word}” refer to? Please name it.", "“{word}”指的是什么？请说出名称。"),
    "which": ("Does “{word}” mean {options}?", "“{word}”指的是{options}？"),
    "or": (" or ", "还是"),
    "try_again": ("Try other words, or subscribe to a feed that covers this.", "可以换个说法，或订阅相关的来源。"),
    "try_semantic": (
        "Some feeds are in another language. `feedask semantic on` searches across languages.",
        "部分订阅是其他语言的。运行 `feedask semantic on` 可以跨语言搜索。",
    ),
    "missing": ("Missing: {what}", "缺少：{what}"),
    "part_missing": ("Nothing found for: {what}", "这一部分没有找到：{what}"),
    # Notes
    "range": ("Time range: {range}.", "时间范围：{range}。"),
    "from_to": ("{since} to {until}", "{since} 至 {until}"),
    "since": ("since {since}", "{since} 以来"),
    "until": ("up to {until}", "截至 {until}"),
    "outside": ("{marks} published outside that range, or undated.", "{marks} 的发布时间不在此范围内，或日期不详。"),
    "other_source": ("{marks} not from {names}.", "{marks} 并非来自{names}。"),
    "undated_left_out": (
        "Undated articles left out by the date filter: {count}.",
        "有 {count} 篇日期不详的文章未计入。",
    ),
    "conflict": ("Sources differ: {one}, but {other}", "来源说法不一：{one}，而{other}"),
    "says": ("{source} ({date}) says “{quote}”", "{source}（{date}）称“{quote}”"),
    "stale": (
        "The newest of these is from {date}, so there may be later news.",
        "其中最新的一篇发布于 {date}，之后可能还有新消息。",
    ),
    "failing": (
        "These sources are failing, so later news may be missing: {names}.",
        "以下来源抓取失败，可能缺少最新内容：{names}。",
    ),
    "more": ("Further stories not shown: {count}.", "另有 {count} 条未列出。"),
    "agree": (
        "Your feeds agree with your correction. It is saved as your note.",
        "你的订阅支持这条更正，已存为你的笔记。",
    ),
    "disagree": (
        "Your feeds do not confirm your correction. It is saved as your note.",
        "你的订阅未能证实这条更正，已存为你的笔记。",
    ),
    "what_is_right": (
        "What should it be? For example: “That is wrong, it is 42.”",
        "正确的应该是什么？例如：“不对，是 42”。",
    ),
    "not_saved": ("This run could not be saved: {cause}", "本次记录未能保存：{cause}"),
    "quoted_instead": ("These are quotations, not the model's answer.", "以下为原文摘录，并非模型的回答。"),
    "estimated": (
        "The server reported no usage, so tokens and cost are estimates.",
        "服务器未报告用量，词元数和费用为估算值。",
    ),
    "truncated": (
        "The server seems to have cut the prompt. With Ollama, raise OLLAMA_CONTEXT_LENGTH.",
        "服务器似乎截断了提示词。若使用 Ollama，请调大 OLLAMA_CONTEXT_LENGTH。",
    ),
    "fallback_model": ("The fallback model {model} took over: {cause}", "已改用备用模型 {model}：{cause}"),
    "unchecked": ("None of the model's sentences passed the check.", "模型写的句子都没有通过核对。"),
    "unfinished": ("The research stopped early: {why}.", "检索提前结束：{why}。"),
    "no_evidence": ("No answer was found before the work stopped.", "停止之前没有找到答案。"),
    "rounds": ("the limit on model requests was reached", "已达到模型请求次数上限"),
    "tool_calls": ("the limit on tool calls was reached", "已达到工具调用次数上限"),
    "cost": ("going on could have passed the cost limit", "继续下去可能超出费用上限"),
    "tokens": ("going on could have passed the token limit", "继续下去可能超出词元上限"),
    "time": ("the time limit was reached", "已达到时间上限"),
    "repeat": ("the model kept making the same call", "模型反复发出同一个调用"),
    "cancelled": ("you stopped it", "你中止了操作"),
    "model_error": ("the model failed: {cause}", "模型出错：{cause}"),
    # Why a sentence is unverified
    "no_ref": ("it cites no passage, and none supports it", "没有注明出处，也没有段落支持它"),
    "unknown_ref": ("{what} is not a passage that was found", "{what} 不是检索到的段落"),
    "number": ("the number {what} is not in the cited passage", "所引段落中没有数字 {what}"),
    "date": ("the date {what} is not in the cited passage", "所引段落中没有日期 {what}"),
    "unit": ("the cited passage gives {what} in another unit", "所引段落中 {what} 的单位不同"),
    "misplaced": ("the cited passage gives {what} for something else", "所引段落中的 {what} 另有所指"),
    "name": ("the name {what} is not in the cited passage", "所引段落中没有名称 {what}"),
    "link": ("its link is not in the cited passage", "所引段落中没有这个链接"),
    "quotation": ("the quoted words are not in the cited passage", "所引段落中没有引号里的话"),
    "negation": ("the cited passage says the opposite", "所引段落的意思与之相反"),
    "uncovered": ("the cited passage does not say this", "所引段落没有这样说"),
    "untied": (
        "nothing ties this translation to a sentence of the cited passage",
        "无法把这句译文对应到所引段落中的某一句",
    ),
    "ungrounded": ("this inference rests on no verified claim", "这条推断没有已核实的陈述作依据"),
    "new_fact": (
        "this inference brings in {what}, which no verified claim has",
        "这条推断引入了已核实陈述中没有的 {what}",
    ),
    "too_long": ("it is too long to check", "太长，无法核对"),
    # Progress
    "searching": ("Searching: {what}", "正在搜索：{what}"),
    "listing": ("Listing recent articles", "正在列出最近的文章"),
    "found": ("{count} found", "找到 {count} 条"),
    "reading": ("Reading article {what}", "正在阅读文章 {what}"),
    "thinking": ("Asking the model", "正在询问模型"),
    "checking": ("Checking each sentence", "正在逐句核对"),
    "failed": ("Failed: {cause}", "失败：{cause}"),
    # Labels
    "date_unknown": ("date unknown", "日期不详"),
    "untitled": ("(untitled)", "（无标题）"),
    "teaser": ("teaser only", "仅有摘要"),
    "original": ("Original", "原文"),
    "understood": ("Understood as", "理解为"),
    "sources": ("Sources", "来源"),
    "related": ("Closest articles (not an answer)", "最接近的文章（并非答案）"),
    "unverified": ("Unverified: not backed by your feeds", "未经核实：订阅中没有依据"),
    "inferences": ("The model's inference", "模型的推断"),
    "background": ("General knowledge, not from your feeds", "一般知识，并非来自你的订阅"),
    "unfinished_label": ("Unfinished", "未完成"),
    "notes": ("Notes", "说明"),
    "user_notes": ("Your own notes (not a source)", "你自己的笔记（不是来源）"),
    "next_step": ("Next step", "下一步"),
    "low": ("low confidence (1 source)", "可信度低（1 个来源）"),
    "medium": ("medium confidence (2 sources)", "可信度中（2 个来源）"),
    "high": ("high confidence (3 or more sources)", "可信度高（3 个以上来源）"),
    "cost_unknown": ("cost unknown", "费用未知"),
    "tokens_used": ("{count:,} tokens", "{count:,} 词元"),
    "seconds": ("{count:.1f} s", "{count:.1f} 秒"),
    "check_limits": (
        "checked against the sources by code: evidence, not proof",
        "已由程序对照来源核对：是证据，不是证明",
    ),
    "digest": ("Digest", "摘要"),
}


def say(language: str, key: str, **values: object) -> str:
    return PHRASES[key][language == "zh"].format(**values)


def day(language: str, moment: float | str | None, zone: tzinfo | None) -> str:
    """A timestamp or ISO time as a date in the user's zone."""
    if moment is None:
        return say(language, "date_unknown")
    exact = (
        datetime.fromisoformat(moment).astimezone(zone)
        if isinstance(moment, str)
        else datetime.fromtimestamp(moment, zone)
    )
    return exact.date().isoformat()


def minute(moment: str | None, zone: tzinfo | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone(zone):%Y-%m-%d %H:%M}" if moment else "–"


def range_note(language: str, since: int | None, until: int | None, zone: tzinfo | None) -> str:
    first, last = day(language, since, zone), day(language, until and until - 1, zone)
    key = "until" if since is None else "since" if until is None else "from_to"
    return say(language, "range", range=first if first == last else say(language, key, since=first, until=last))
