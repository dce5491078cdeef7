"""Links in a writer's text."""

import re

LINK = re.compile(
    r"(?:https?://|www\.)[^\s<>()\[\]，。；）\"“”]*[^\s<>()\[\]，。；）\"“”.,;:!?]"
    r"|(?<![\w.-])[a-z\d-]+(?:\.[a-z\d-]+)*\.(?:com|org|net|io|dev|cn|ai|app|info|xyz|example)\b(?:/[\w/-]*)?",
    re.ASCII,
)


def defang(text: str) -> str:
    """Unchecked text keeps its words, but no terminal or page can make a link of it."""
    text = re.sub(r"(?i)\bhttps?(?=://)", lambda scheme: scheme[0].lower(), text)
    return LINK.sub(lambda link: link[0].replace("://", "[:]//").replace(".", "[.]"), text)
