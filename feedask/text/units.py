"""Units under one name each, in English and Chinese."""

import re

CURRENCIES = {
    "$": r"\$|(?:us )?dollars?\b|usd\b|美[元金]",
    "€": r"€|euros?\b|欧元",
    "£": r"£|pounds?\b|英镑",
    "yen": r"yen\b|jpy\b|日[元圆]|円",
    "yuan": r"yuan\b|rmb\b|cny\b|(?:人民币)?元|人民币|块钱?",
    "¥": "¥",  # Either of those two.
}
UNITS = CURRENCIES | {
    "point": r"percentage points?\b|pp\b|个?百分点",
    "%": r"%|per ?cent\b",
    "mile an hour": r"mph\b",
    "km": r"km\b|kilomet(?:er|re)s?\b|公里|千米",
    "mile": r"miles?\b|英里",
    "metre": r"met(?:er|re)s?\b|米",
    "kg": r"kg\b|kilo(?:gram)?s?\b|公斤|千克",
    "gram": r"grams?\b|克",
    "tonne": r"ton(?:ne)?s?\b|吨",
    "ms": r"ms\b|milliseconds?\b|毫秒",
    "second": r"seconds?\b|秒",
    "minute": r"min(?:ute)?s?\b|分钟",
    "hour": r"hours?\b|个?小时",
    "day": r"days?\b|天",
    "week": r"weeks?\b|周|个?星期",
    "month": r"months?\b|个月",
    "year": r"years?\b|年|岁",
}
_AFTER = re.compile(
    r"[ -]?(?:" + "|".join(f"({pattern})" for pattern in UNITS.values()) + r"|([a-z]+|[\u4e00-\u9fff]))"
)


def unit_at(folded: str, position: int) -> tuple[str, str]:
    """The unit that follows a number, and how it is written. A word that is no known unit stands for itself."""
    if not (found := _AFTER.match(folded, position)) or not found.lastindex:
        return "", ""
    return [*UNITS, found[found.lastindex]][found.lastindex - 1], found[found.lastindex]


def is_same_unit(one: str, other: str) -> bool:
    return one == other or {one, other} in ({"¥", "yen"}, {"¥", "yuan"})
