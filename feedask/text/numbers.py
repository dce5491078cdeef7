"""Numbers as they are written in English words and in Chinese, and the names of months and days."""

import re
from decimal import Decimal

from feedask.text.english import ORDINALS

MONTHS = "january february march april may june july august september october november december".split()
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept)"
CHINESE_NUMBER = "[零〇一二两三四五六七八九十百千万亿]+"
BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
NUMBER_WORDS = {word: n for n, word in enumerate(BELOW_TWENTY)} | {word: 10 * n for n, word in enumerate(TENS, 2)}
COUNTING_WORDS = NUMBER_WORDS | {word: n for n, word in enumerate(ORDINALS, 1)} | {"twice": 2, "dozen": 12}
POWERS_OF_TEN = {"十": 1, "百": 2, "千": 3, "万": 4, "百万": 6, "千万": 7, "亿": 8, "万亿": 12}
POWERS_OF_TEN |= {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
POWERS_OF_TEN |= {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9, "tn": 12}
_FRACTIONS = {"half": Decimal("0.5"), "quarter": Decimal("0.25")}
_DIGITS = {char: n for n, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}


def month_number(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3].lower()) + 1


def small_number(written: str) -> int:
    """A count in digits, as an English word or in Chinese."""
    if written.isdecimal():
        return int(written)
    return NUMBER_WORDS[written] if written.isascii() else int(chinese_value(written))


def english_value(written: str) -> Decimal:
    total = group = Decimal(0)
    for word in re.findall(r"[a-z]+", written):
        if word == "hundred":
            group = (group or Decimal(1)) * 100
        elif word in POWERS_OF_TEN:
            total += (group or Decimal(1)).scaleb(POWERS_OF_TEN[word])
            group = Decimal(0)
        else:
            group += _FRACTIONS.get(word) or COUNTING_WORDS.get(word, 0)
    return total + group


def chinese_value(written: str) -> Decimal:
    whole, _, fraction = written.partition("点")
    if fraction:
        digits = "".join(str(_DIGITS.get(char, "")) for char in fraction)
        return (chinese_value(whole) + Decimal(f"0.{digits}")).scaleb(POWERS_OF_TEN.get(fraction[-1], 0))
    if all(char in _DIGITS for char in whole):
        return Decimal("".join(str(_DIGITS[char]) for char in whole) or 0)
    unit = max((char for char in whole if char in POWERS_OF_TEN), key=POWERS_OF_TEN.__getitem__)
    times, _, rest = whole.rpartition(unit)
    power, remainder = POWERS_OF_TEN[unit], chinese_value(rest)
    if rest in _DIGITS:  # 两万五 is 25,000.
        remainder = remainder.scaleb(power - 1)
    return chinese_value(times or "一").scaleb(power) + remainder
