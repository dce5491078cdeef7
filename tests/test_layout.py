import re

from tests.support import ROOT

SQL = re.compile(r"\b(?:SELECT .* FROM|INSERT INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA)\b|\.execute\(")


def test_only_the_store_holds_sql():
    holders = {path.parent.name for path in (ROOT / "feedask").rglob("*.py") if SQL.search(path.read_text("utf-8"))}
    assert holders == {"store"}
