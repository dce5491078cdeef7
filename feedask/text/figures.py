"""Find the numbers and dates in a text, under keys that are equal however they are spelled."""

import re
from decimal import Decimal
from typing import NamedTuple

from feedask.text.terms import fold
from feedask.text.units import CURRENCIES, UNITS, unit_at
from feedask.text.words import content_terms

MONTHS = "january february march april may june july august september october november december".split()
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept)"
CHINESE_NUMBER = "[零〇一二两三四五六七八九十百千万亿]+"
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_WORDS = NUMBER_WORDS | {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"twice": 2, "dozen": 12}
_FRACTIONS = {"half": Decimal("0.5"), "quarter": Decimal("0.25")}
_DIGITS = {char: n for n, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
_POWERS = {
    "十": 1,
    "百": 2,
    "千": 3,
    "万": 4,
    "百万": 6,
    "千万": 7,
    "亿": 8,
    "万亿": 12,
    "hundred": 2,
    "thousand": 3,
    "k": 3,
}
_POWERS |= {"million": 6, "m": 6, "mn": 6, "billion": 9, "b": 9, "bn": 9, "trillion": 12, "tn": 12}
_BIG = "(?:hundred|thousand|million|billion|trillion)"
_SCALE = rf"[ -]?{_BIG}\b|(?:k|mn?|bn?|tn)\b|[ ]?[多余]?(?:万亿|[百千]万|[万亿]|[百千](?![米克瓦卡分]))"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?![\d:%]|[.,]\d)"
_COMPOUND = f"(?:{'|'.join(_TENS.split())})[ -](?:{'|'.join(_SMALL.split()[1:10])})"
_BELOW_A_HUNDRED = f"(?:{_COMPOUND}|{'|'.join(NUMBER_WORDS)})(?![a-z])"
# "Two hundred and fifty", "half a million", "one and a half million".
_SPELLED_OUT = (
    rf"(?:(?:a[ ])?(?:half|quarter)[ ](?:of[ ])?a|{_BELOW_A_HUNDRED}(?:[ ]and[ ]a[ ]half)?|a)(?:[ -]{_BIG})+"
    rf"(?:,?[ ](?:and[ ])?{_BELOW_A_HUNDRED}(?:[ -]{_BIG})*)*"
)
_FIGURE = re.compile(
    rf"""(?P<iso>(?<![\d.])(?:19|20)\d\d[-/][01]?\d[-/][0-3]?\d(?!\d))
    | (?P<zh_month>(?<!\d)[01]?\d|十[一二]?|[一二三四五六七八九])[ ]?月
      (?:[ ]?(?P<zh_day>[0-3]?\d|[一二三四五六七八九十]{{1,3}})[ ]?[日号])?
    | (?:\b(?P<day_before>{_DAY})[ ](?:of[ ])?)?(?<![a-z])(?P<month>{MONTH})(?![a-z])(?:\.?[ ](?P<day_after>{_DAY}))?
    | (?<![a-z])(?P<weekday>{"|".join(WEEKDAYS)}) | (?:星期|周)(?P<zh_weekday>[一二三四五六日])
    | (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*)(?P<scale>{_SCALE})?
    | (?<![a-z])(?P<words>{_SPELLED_OUT}|{_COMPOUND}|{"|".join(_WORDS)})(?![a-z])
    | (?P<chinese>{CHINESE_NUMBER}(?:点[零一二三四五六七八九]+[万亿]?)?)""",
    re.VERBOSE | re.ASCII,
)
# X2, "in Go 2", and "Go 1.22" though not "About 40" at the start of a sentence.
_NAME_BEFORE = r"(?:[A-Z]|(?:[^.!?\s] |[^\x00-\x7f])[A-Z][A-Za-z]*[ -]?|^[A-Z]\w*[ -](?=\d+\.))"
_MEASURE = re.compile("[个位名人次年天周岁元件家款项条台辆座倍成届艘枚场票米吨号%]|小时|分钟|美元|公里")


class Figure(NamedTuple):
    key: str  # "1200000", "3.12.1", "month:3", "day:3-5" or "weekday:0"
    written: str
    unit: str = ""  # A key of UNITS, or else the word after it.
    is_exact: bool = True  # False for words that often count nothing: "one of", "first", 一些, 十分.
    is_label: bool = False  # A date, year or version, which names something and measures nothing.
    unit_written: str = ""

    @property
    def is_amount(self) -> bool:
        """Whether it says how much of something."""
        return self.is_exact and not self.is_label and (self.unit in UNITS or bool(content_terms(self.unit)))


def figures(text: str) -> list[Figure]:
    folded = fold(text)
    found: list[Figure] = []
    for match in _FIGURE.finditer(folded):
        if match["digits"] or match["words"] or match["chinese"]:
            found += (figure._replace(is_label=_is_label(figure, text)) for figure in _number(match, folded))
        else:
            found += (figure._replace(is_label=True) for figure in _date(match, text))
    return found


def figure_keys(text: str) -> set[str]:
    return {figure.key for figure in figures(text)}


def _is_label(figure: Figure, text: str) -> bool:
    if figure.unit in (*CURRENCIES, *"%个名人") or not figure.written[-1].isdecimal():
        return False
    after_a_name = re.search(rf"{_NAME_BEFORE}{re.escape(figure.written)}(?![\d,])", text)
    return bool(after_a_name or re.fullmatch(r"(?:19|20)\d\d", figure.written))


def month_number(name: str) -> int:
    return [month[:3] for month in MONTHS].index(name[:3].lower()) + 1


def small_number(written: str) -> int:
    """A count in digits, as an English word or in Chinese."""
    if written.isdecimal():
        return int(written)
    return NUMBER_WORDS[written] if written.isascii() else int(_chinese_value(written))


def _date(match: re.Match[str], original: str) -> list[Figure]:
    written = match[0]
    if match["iso"]:
        year, month, day = map(int, re.split("[-/]", written))
        return [Figure(key, written) for key in (str(year), f"month:{month}", f"day:{month}-{day}")]
    if match["weekday"] or match["zh_weekday"]:
        return [
            Figure(
                f"weekday:{WEEKDAYS.index(written) if match['weekday'] else '一二三四五六日'.index(written[-1])}",
                written,
            )
        ]
    given_day = match["zh_day"] or match["day_after"] or match["day_before"]
    if match["month"] and not given_day:
        is_name = re.search(
            rf"[^.\s] +{written.capitalize()}\b" if written == "may" else rf"\b{written.capitalize()}\b", original
        )
        if not is_name or written not in MONTHS:  # "may", "march" and "Jan" are words as well.
            return []
    month = month_number(match["month"]) if match["month"] else small_number(match["zh_month"])
    days = [Figure(f"day:{month}-{small_number(given_day.rstrip('stndrh'))}", written)] if given_day else []
    return [Figure(f"month:{month}", written), *days]


def _number(match: re.Match[str], text: str) -> list[Figure]:
    written, is_exact = match[0], True
    before, (after, unit_written) = text[max(0, match.start() - 3) : match.start()], unit_at(text, match.end())
    currency = before[-1:] if before[-1:] in CURRENCIES else ""
    unit = currency or ("%" if before == "百分之" else after)
    scale = (match["scale"] or "").strip(" -多余")
    if digits := (match["digits"] or "").replace(",", ""):
        if scale in ("m", "b") and not currency:  # Metres, or a model's size.
            scale, unit = "", scale
        # 3.10 and 3.1 are different versions, though $3.10 and $3.1 are the same price.
        is_measured = scale or currency or unit in UNITS
        is_version = "." in digits and digits[-1] == "0" and not is_measured and digits.rstrip("0")[-1] != "."
        if digits.count(".") > 1 or is_version or len(digits) > 25:
            return [Figure(digits, written, unit)]
        value = Decimal(digits)
    elif match["words"]:
        value = _english_value(match["words"])
        is_exact = match["words"] not in ("one", "twice", "dozen", *_ORDINALS.split())
    else:
        if written[0] in "百千万亿" or len(written) > 20:
            return []
        value = _chinese_value(written)
        is_exact = (
            unit == "%"
            or (value > 10 and (len(written) > 2 or written[-1] in _POWERS or written[0] == "十"))
            or (value > 1 and len(written) == 1 and bool(_MEASURE.match(text, match.end())))
        )
    return [
        Figure(
            f"{(value * 10 ** _POWERS.get(scale, 0)).normalize():f}",
            written,
            unit,
            is_exact,
            unit_written=unit_written * (unit in UNITS),
        )
    ]


def _english_value(written: str) -> Decimal:
    total = group = Decimal(0)
    for word in re.findall(r"[a-z]+", written):
        if word == "hundred":
            group = (group or Decimal(1)) * 100
        elif word in _POWERS:
            total, group = total + (group or Decimal(1)).scaleb(_POWERS[word]), Decimal(0)
        else:
            group += _FRACTIONS.get(word) or _WORDS.get(word, 0)
    return total + group


def _chinese_value(written: str) -> Decimal:
    whole, _, fraction = written.partition("点")
    if fraction:
        digits = "".join(str(_DIGITS.get(char, "")) for char in fraction)
        return (_chinese_value(whole) + Decimal(f"0.{digits}")).scaleb(_POWERS.get(fraction[-1], 0))
    if all(char in _DIGITS for char in whole):
        return Decimal("".join(str(_DIGITS[char]) for char in whole) or 0)
    unit = max((char for char in whole if char in _POWERS), key=_POWERS.__getitem__)
    times, _, rest = whole.rpartition(unit)
    is_clipped = len(rest) == 1 and rest in _DIGITS  # 两万五 is 25,000.
    return _chinese_value(times or "一").scaleb(_POWERS[unit]) + _chinese_value(rest).scaleb(
        (_POWERS[unit] - 1) * is_clipped
    )
