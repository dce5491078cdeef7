"""Find sentences. Each is an unbroken span of the text, so that it can be quoted."""

import re

_END = re.compile(r"""[。！？]+[”’」』）)"]*|(?<![.!?…])[.!?…]++[”’"')\]]*+(?=\s)|[!?](?=[\u4e00-\u9fff])|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|St|Mt|Ft|Jr|Sr|Inc|Corp|Co|Ltd|Bros|No|vs|Vs|VS|v|Fig"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|approx|e\.g|i\.e|[A-Z])|(?:^|\n) *\d{1,2})\.$"
)
_GOES_ON = re.compile(r"[ \t]+[a-z]+\b")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence, without the white space around it. A line break always ends one."""
    ends = [
        mark.end()
        for mark in _END.finditer(text)
        if mark[0] == "\n"
        or mark[0][0] in "。！？"
        or not (_ABBREVIATION.search(text, max(0, mark.end() - 8), mark.end()) or _GOES_ON.match(text, mark.end()))
    ]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if body := piece.strip():
            start += len(piece) - len(piece.lstrip())
            spans.append((start, start + len(body)))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
