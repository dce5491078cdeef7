"""With no local models, the chat model reads each sentence beside its passages, and is shown nothing else."""

import re

from feedask.assistant.agent.ledger import Ledger
from feedask.assistant.agent.prompting import prompt
from feedask.assistant.agent.transcript import ChatMessage, dump
from feedask.assistant.checking.live_links import defang
from feedask.assistant.checking.rules import Fault
from feedask.store.records import Passage
from feedask.text.plain import shorten

Readings = dict[str, Fault | None]  # By sentence.
_VERDICT = re.compile(r"^\W*(\d+)\W+(yes|no)\b[^\w\n]*(.*)", re.IGNORECASE | re.MULTILINE)


def reading_request(sentences: dict[str, list[Passage]]) -> list[ChatMessage]:
    ledger = Ledger()
    shown = {
        entry["ref"]: entry
        for passages in sentences.values()
        for entry in map(ledger.enter, passages)
        if "text" in entry
    }
    numbered = [
        {"n": n, "sentence": sentence, "cites": [ledger.ref_of(passage) for passage in passages]}
        for n, (sentence, passages) in enumerate(sentences.items(), 1)
    ]
    material = dump({"passages": list(shown.values()), "sentences": numbered})
    return [{"role": "system", "content": prompt("second_reading")}, {"role": "user", "content": material}]


def read_verdicts(reply: str, sentences: list[str]) -> Readings:
    """Empty unless each sentence has exactly one verdict."""
    found = _VERDICT.findall(reply)
    if sorted(number for number, _, _ in found) != sorted(str(n) for n in range(1, len(sentences) + 1)):
        return {}
    readings: Readings = {}
    for number, verdict, why in found:
        fault = Fault("read_otherwise", shorten(defang(why), 160))
        readings[sentences[int(number) - 1]] = None if verdict.lower() == "yes" else fault
    return readings
