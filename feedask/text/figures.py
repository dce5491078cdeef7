"""Find the numbers and dates in a text, under keys that are equal however they are spelled."""

import re
from decimal import Decimal
from typing import NamedTuple

from feedask.text.english import ORDINALS
from feedask.text.numbers import (
    BELOW_TWENTY,
    CHINESE_NUMBER,
    COUNTING_WORDS,
    MONTH,
    MONTHS,
    NUMBER_WORDS,
    POWERS_OF_TEN,
    TENS,
    WEEKDAYS,
    chinese_value,
    english_value,
    month_number,
    small_number,
)
from feedask.text.terms import fold
from feedask.text.units import CURRENCIES, UNITS, unit_at
from feedask.text.words import content_terms

_BIG = "(?:hundred|thousand|million|billion|trillion)"
_SCALE = rf"[ -]?{_BIG}\b|(?:k|mn?|bn?|tn)\b|[ ]?[多余]?(?:万亿|[百千]万|[万亿]|[百千](?![米克瓦卡分]))"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?![\d:%]|[.,]\d)"
_COMPOUND = f"(?:{'|'.join(TENS)})[ -](?:{'|'.join(BELOW_TWENTY[1:10])})"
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
    | (?<![a-z])(?P<words>{_SPELLED_OUT}|{_COMPOUND}|{"|".join(COUNTING_WORDS)})(?![a-z])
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


def _date(match: re.Match[str], original: str) -> list[Figure]:
    written = match[0]
    if match["iso"]:
        year, month, day = map(int, re.split("[-/]", written))
        return [Figure(key, written) for key in (str(year), f"month:{month}", f"day:{month}-{day}")]
    if match["weekday"]:
        return [Figure(f"weekday:{WEEKDAYS.index(written)}", written)]
    if match["zh_weekday"]:
        return [Figure(f"weekday:{'一二三四五六日'.index(written[-1])}", written)]
    given_day = match["zh_day"] or match["day_after"] or match["day_before"]
    if match["month"] and not given_day and not _names_a_month(written, original):
        return []
    month = month_number(match["month"]) if match["month"] else small_number(match["zh_month"])
    days = [Figure(f"day:{month}-{small_number(given_day.rstrip('stndrh'))}", written)] if given_day else []
    return [Figure(f"month:{month}", written), *days]


def _names_a_month(word: str, original: str) -> bool:
    """With no day beside them, "may", "march" and "Jan" are words as well."""
    before = r"[^.\s] +" if word == "may" else r"\b"
    return word in MONTHS and bool(re.search(rf"{before}{word.capitalize()}\b", original))


def _number(match: re.Match[str], text: str) -> list[Figure]:
    written, is_exact = match[0], True
    before = text[max(0, match.start() - 3) : match.start()]
    after, unit_written = unit_at(text, match.end())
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
        value = english_value(match["words"])
        is_exact = match["words"] not in ("one", "twice", "dozen", *ORDINALS)
    else:
        if written[0] in "百千万亿" or len(written) > 20:
            return []
        value = chinese_value(written)
        is_exact = unit == "%" or _counts_in_chinese(written, value, bool(_MEASURE.match(text, match.end())))
    key = f"{(value * 10 ** POWERS_OF_TEN.get(scale, 0)).normalize():f}"
    return [Figure(key, written, unit, is_exact, unit_written=unit_written if unit in UNITS else "")]


def _counts_in_chinese(written: str, value: Decimal, has_a_measure_word: bool) -> bool:
    """Numerals are also parts of words, as in 一些 and 十分."""
    if value > 10 and (len(written) > 2 or written[-1] in POWERS_OF_TEN or written[0] == "十"):
        return True
    return value > 1 and len(written) == 1 and has_a_measure_word
