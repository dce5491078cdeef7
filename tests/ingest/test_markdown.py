import shutil

import pytest

NOTE = """---
title: Go: a review
date: 2026-03-05
link: https://a.example/go
---

Opening words about the language and its long history of use.

## Errors

They are **values**.
"""


@pytest.fixture
def notes(shelf):
    (shelf.path / "notes/sub").mkdir(parents=True)
    shelf.list({"path": "notes"})
    return shelf.path / "notes"


@pytest.mark.parametrize(
    "saved",
    [
        NOTE.encode(),
        NOTE.replace("\n", "\r\n").encode("utf-8-sig"),
        NOTE.encode("utf-16"),
        ("\n" + NOTE.replace("title", "Title").replace("2026-03-05", '"March 5, 2026"')).encode(),
    ],
    ids=["clean", "windows", "utf-16", "hurried"],
)
def test_front_matter_and_headings(shelf, notes, saved):
    (notes / "sub/go.MD").write_bytes(saved)
    shelf.ingest()
    (result,) = shelf.search("values")
    assert (result["title"], result["url"], result["published_at"][:10]) == (
        "Go: a review",
        "https://a.example/go",
        "2026-03-05",
    )
    assert result["text"] == "## Errors\n\nThey are values."


def test_changed_files_are_reindexed_and_deleted_ones_removed(shelf, notes):
    (notes / "a.md").write_text("# First\n\nwalrus")
    (notes / "b.md").write_text("penguin")
    shelf.ingest()
    assert [(a.title, a.published_at) for a in shelf.articles()] == [("First", None), ("b", None)]
    (notes / "a.md").write_text("# First\n\notter")
    (notes / "b.md").unlink()
    assert shelf.ingest().updated == 1
    assert [len(shelf.search(word)) for word in ("walrus", "penguin", "otter")] == [0, 0, 1]


@pytest.mark.parametrize("is_missing", [True, False])
def test_a_folder_that_cannot_be_read_whole_removes_nothing(shelf, notes, is_missing):
    (notes / "a.md").write_text("walrus")
    shelf.ingest()
    shutil.rmtree(notes)
    if not is_missing:
        notes.mkdir()
        (notes / "a.md").symlink_to("nowhere")
    assert "cannot read" in shelf.ingest().sources[0].error
    assert shelf.texts() == ["walrus"]


def test_an_ambiguous_date_is_named_and_not_guessed(shelf, notes):
    (notes / "a.md").write_text("---\ndate: 01/02/2026\n---\nText")
    assert "'01/02/2026' is ambiguous" in shelf.ingest().sources[0].warnings[0]
    assert shelf.articles()[0].published_at is None


def test_a_moved_folder_duplicates_nothing(shelf, notes):
    (notes / "a.md").write_text("walrus")
    shelf.ingest()
    notes.rename(shelf.path / "moved")
    shelf.list({"path": "moved"}).ingest()
    assert [(a.source, a.url.endswith("moved/a.md")) for a in shelf.articles()] == [("moved", True)]


@pytest.mark.parametrize("matter", ["---\ntitle: Issue #42\n---", '+++\ntitle = "Issue #42"\ndate = 2099-01-01\n+++'])
def test_front_matter_in_other_spellings(shelf, notes, matter):
    (notes / "a.md").write_text(f"{matter}\nText")
    shelf.ingest()
    assert (shelf.articles()[0].title, shelf.articles()[0].published_at, shelf.texts()) == ("Issue #42", None, ["Text"])
