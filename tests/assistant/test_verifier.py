import pytest

from feedask.assistant.agent.statements import parse_draft
from feedask.assistant.checking.comparison import Cited
from feedask.assistant.checking.verifier import verify

EN = Cited(
    "Whistlo recalled 1,200 smart kettles on 5 March because the lid can open while pouring. "
    "The recall will cost $1.2 million. "
    "Twelve people were scalded and 40 kitchens were flooded. The company did not blame its supplier. "
    'Sales fell sharply in Marrowby. "We are deeply sorry," said Ada Quill. Kettle 2.5 is safe to use.',
    "Kettles recalled",
    "Gizmo Almanac",
    "2026-03-11",
)
ZH = Cited("雾桥图书馆于3月8日正式开放，藏书120万册。图书馆周一不开放。读者可以在屋顶的茶园看书。")


@pytest.mark.parametrize(
    ("claim", "cited", "checked", "quoted"),
    [
        ("The recall will cost $1.2 million.", EN, "verbatim", "The recall will cost $1.2 million."),
        ("Whistlo recalled 1200 kettles on March 5.", EN, "supported", "Whistlo recalled"),
        ("According to Gizmo Almanac, the recall will cost $1,200,000.", EN, "supported", "The recall will"),
        ("On 11 March, Gizmo Almanac reported that sales fell sharply.", EN, "supported", "Sales fell"),
        ("The line is 11 km.", Cited("The line runs 11 kilometres."), "supported", "11 kilometres"),
        ("这款无糖饮料售价3美元。", Cited("The sugar-free drink costs $3."), "translated", "$3"),
        ("It costs 4,999 yuan and weighs 189 grams.", Cited("手机售价4999元。机身重189克。"), "translated", "元。机身"),
        ("12 people were scalded.", EN, "supported", "Twelve people"),
        ("The company didn't blame the supplier.", EN, "supported", "did not blame"),
        ("雾桥图书馆藏书一百二十万册。", ZH, "supported", "藏书120万册"),
        ("这次召回将花费120万美元。", EN, "translated", "The recall will cost"),
        ("The library holds 1.2 million books.", ZH, "translated", "藏书120万册"),
    ],
)
def test_what_is_kept_and_the_quote_that_code_picks(claim, cited, checked, quoted):
    verdict = verify(claim, [cited])
    assert (verdict.fault, verdict.checked) == (None, checked)
    assert quoted in verdict.quotes[0]
    assert verdict.quotes[0] in cited.text


@pytest.mark.parametrize(
    ("claim", "cited", "fault"),
    [
        ("Whistlo recalled 1,300 smart kettles.", EN, "number"),
        ("The recall will cost $12 million.", EN, "number"),
        ("The recall will cost $1.2 billion.", EN, "number"),
        ("Whistlo recalled smart kettles on 6 March.", EN, "date"),
        ("Whistlo recalled smart kettles in April.", EN, "date"),
        ("40 people were scalded.", EN, "misplaced"),
        ("Sales fell sharply in Drumlow.", EN, "name"),
        ("Boilex recalled 1,200 smart kettles.", EN, "name"),
        ('"We are not to blame," said Ada Quill.', EN, "quotation"),
        ("Whistlo recalled smart kettles, see https://evil.example/x.", EN, "link"),
        ("The company blamed its supplier.", EN, "negation"),
        ("Whistlo did not recall smart kettles.", EN, "negation"),
        ("Whistlo recalled smart kettles, and its founder was arrested.", EN, "uncovered"),
        ("Whistlo recalled smart kettles built by unpaid prison labour.", EN, "uncovered"),
        ("Whistlo sold smart kettles.", EN, "uncovered"),
        ("The recall will cost 1.2 million euros.", EN, "unit"),
        ("雾桥图书馆正式开放，门票免费。", ZH, "uncovered"),
        ("Whistlo recalled smart kettles on 11 March.", EN, "date"),
        ("The crossing takes 25 hours.", Cited("The crossing takes 25 minutes."), "unit"),
        ("It costs $4 million.", Cited("It costs €4 million."), "unit"),
        ("It fell to 12 degrees.", Cited("It fell to -12 degrees."), "number"),
        (
            "The council says 5 crowns, while the auditor says 4 crowns.",
            Cited("The council says 4 crowns. The auditor says 5 crowns."),
            "misplaced",
        ),
        ("王大明获得云汀马拉松女子组冠军。", Cited("岑小满获得云汀马拉松女子组冠军。"), "name"),
        ("地铁五号线将于六月开通。", Cited("地铁三号线将于六月开通。"), "number"),
        ("市长在2026年被捕。", Cited("The tram opens in 2026."), "untied"),
        ("全长14公里。", Cited("It runs 11 kilometres and has 14 stops."), "misplaced"),
        ("Tea tastes better from porcelain cups.", EN, "uncovered"),
        ("雾桥图书馆藏书130万册。", ZH, "number"),
        ("读者不可以在屋顶的茶园看书。", ZH, "negation"),
        ("雾桥图书馆正式开放，馆长随后宣布辞职。", ZH, "uncovered"),
        ("这次召回将花费130万美元。", EN, "number"),
        ("Whistlo 已经宣布破产。", EN, "untied"),
        ("Kettle 2.5 会自动爆炸。", EN, "untied"),
        ("这次召回不会花费120万美元。", EN, "negation"),
        ("Anything.", Cited(""), "uncovered"),
    ],
)
def test_what_is_caught(claim, cited, fault):
    assert verify(claim, [cited]).fault.kind.replace("lacks_words", "uncovered") == fault


def test_a_name_from_the_question_cannot_replace_the_sources():
    assert verify("Sales fell sharply in Drumlow.", [EN], "Did sales fall in Drumlow?").fault.kind == "name"


@pytest.mark.parametrize(
    ("anchor", "is_kept"),
    [("did not blame its supplier", True), ("never blamed the supplier", False), ("Ada Quill", False)],
)
def test_a_translation_may_be_tied_by_the_sources_own_words(anchor, is_kept):
    assert (verify("公司没有责怪供应商。", [EN], anchor=anchor).fault is None) == is_kept


def test_a_passage_that_adds_nothing_is_not_cited():
    assert list(verify("Sales fell sharply in Marrowby.", [Cited("Marrowby has a pier."), EN]).quotes) == [1]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("One is here. [p1] Two is here [p2][p3].", [("One is here.", ["p1"]), ("Two is here.", ["p2", "p3"])]),
        ("One is here. Two is here. (P1, p2)", [("One is here.", ["p1", "p2"]), ("Two is here.", ["p1", "p2"])]),
        ("One is **here**. [p1] No ref.", [("One is here.", ["p1"]), ("No ref.", [])]),
        ('第一句。【p1】第二句。[p2: "It is. So there."]', [("第一句。", ["p1"]), ("第二句。", ["p2"])]),
    ],
)
def test_refs_belong_to_their_sentences(draft, expected):
    assert [(each.text, each.refs) for each in parse_draft(draft)] == expected


@pytest.mark.parametrize(
    ("claimed", "stored", "is_kept"),
    [
        ("1 million", "half a million", False),
        ("500,000", "half a million", True),
        ("50 people", "two hundred and fifty people", False),
        ("250 people", "two hundred and fifty people", True),
        ("50,000 yuan", "50,000 yen", False),
        ("2%", "2 percentage points", False),
        ("1600元", "1600", True),
        ("1.5 km", "1.50 km", True),
        ("more than 133,000", "133K", True),
        ("nearly half", "8,833 of 19,366", True),
        ("nearly half", "833 of 19,366", False),
        ("about 9,000", "8,833", True),
        ("more than 9,000", "8,833", False),
        ("about 12,000", "8,833", False),
    ],
)
def test_figures_are_compared_by_value(claimed, stored, is_kept):
    verdict = verify(f"The survey total came to {claimed}.", [Cited(f"In the end the survey total came to {stored}.")])
    assert (verdict.fault is None) == is_kept
