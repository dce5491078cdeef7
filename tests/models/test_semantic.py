import os
import subprocess
import sys

import pytest

from feedask.assistant.checking.comparison import Cited
from feedask.assistant.checking.verifier import verify
from feedask.models.catalog import CATALOG, RERANKER
from feedask.models.install import install_models
from feedask.models.local import MODELS
from feedask.progress import no_progress
from feedask.store.store_writer import open_writer
from tests.support import DATE, item


@pytest.fixture(scope="session")
def installed():
    install_models(None, no_progress)


def test_init_without_the_hub_says_what_to_do_and_keyword_mode_works(shelf, server, tmp_path):
    server.routes["*"] = (403, {}, b"")
    environment = os.environ | {
        "HF_ENDPOINT": server.url,
        "HF_HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path),
        "HOME": str(tmp_path),
    }
    ran = subprocess.run([sys.executable, "-m", "feedask", "init"], env=environment, capture_output=True, text=True)
    assert all(words in ran.stderr for words in ("MB to download", "HF_ENDPOINT", "models_folder"))
    assert (ran.returncode, shelf.home.sources_file.exists(), shelf.home.settings().semantic) == (0, True, False)


def test_missing_models_stop_no_ingest(shelf, cli, tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    shelf.home.settings_file.write_text("semantic = true\nmodels_folder = 'models'")
    report = shelf.put(a=[item("Otters")])
    assert (report.new, "by keyword" in report.warnings[-1]) == (1, True)
    assert "lacks config.json" in cli("semantic", "on").err


@pytest.mark.models
@pytest.mark.usefixtures("installed")
class TestWithTheRealModels:
    @pytest.mark.parametrize(
        ("question", "words"),
        [
            ("电动渡轮能载多少乘客？", "220"),
            ("Who won the women's marathon in Yunting?", "岑小满"),
            ("Who found Comet Pellucid?", "Okonkwo"),
        ],
    )
    def test_answers_by_meaning_and_across_languages(self, samples, cli, question, words):
        cli("semantic", "on")
        assert words in cli("ask", question, "--json").json["answer"]

    def test_the_bundled_questions(self, cli):
        floors = ["--min", "right=0.82", "--min", "shown=0.95", "--min", "refused=0.87", "--max", "denied=0.03"]
        ran = cli("eval", "--mode", "semantic", "--json", *floors)
        assert (ran.err, ran.json["by_tag"]["everyday"]["right"] >= 0.6) == ("", True)

    @pytest.mark.parametrize(
        ("claim", "is_kept"),
        [
            ("Resetting the game makes you lose your achievements.", True),
            ("If you reset the game, you will keep your achievements.", False),
            ("The studio sued the publisher.", True),
            ("The publisher sued the studio.", False),
        ],
    )
    def test_meaning_is_judged_where_the_words_are_alike(self, claim, is_kept):
        cited = Cited("If you reset the game, you'll lose your achievements. In May the studio sued its publisher.")
        verdict = verify(claim, [cited], models=MODELS)
        assert (verdict.fault is None, verdict.checker) == (is_kept, "entailment")

    def test_ingest_embeds_within_its_allowance_and_semantic_on_finishes(self, shelf, cli, monkeypatch):
        cli("semantic", "on")
        monkeypatch.setenv("FEEDASK_EMBED_SECONDS", "0")
        assert shelf.put(a=[item("Otters", "Otters hold hands while they sleep.")]).unembedded == 1
        assert (
            len(shelf.search("otters")),
            shelf.search("水獭睡觉时会做什么？"),
            cli("status", "--json").json["unembedded"],
        ) == (
            1,
            [],
            1,
        )
        cli("semantic", "on")
        assert (len(shelf.search("水獭睡觉时会做什么？")), cli("status", "--json").json["unembedded"]) == (1, 0)

    def test_vectors_follow_edits_deletions_and_their_model(self, shelf, cli):
        cli("semantic", "on")
        for text in ("The bakery sells bread.", "The rocket reached orbit."):
            shelf.put(a=[item("News", text, "https://a.example/1", date=DATE)])
        assert [result["text"] for result in shelf.search("火箭进入轨道")] == ["The rocket reached orbit."]
        with open_writer(shelf.home.database) as writer:
            writer.database.execute("UPDATE vectors SET model = 'another'")
        assert cli("status", "--json").json["unembedded"] == 1
        cli("semantic", "on"), cli("remove", "a", "--delete-articles")
        with open_writer(shelf.home.database) as writer:
            assert writer.database.table("vectors").count == 0

    def test_nonsense_is_not_found(self, samples, cli):
        cli("semantic", "on")
        assert samples.tool("search", "qzxv wvvk")["status"] == "not_found"

    @pytest.mark.parametrize(
        ("claim", "is_kept"),
        [
            ("这家公司召回了水壶，因为倒水时盖子可能打开。", True),
            ("这家公司宣布破产。", False),
            ("有1200名学生参加了考试。", False),
        ],
    )
    def test_meaning_ties_or_unties_a_translation(self, claim, is_kept):
        cited = Cited("The company recalled its kettles because the lid can open while pouring. It sold 1,200 of them.")
        assert (verify(claim, [cited], models=MODELS).fault is None) == is_kept

    def test_models_come_from_a_named_folder(self, shelf, cli, tmp_path, monkeypatch):
        from huggingface_hub import hf_hub_download

        (folder := shelf.path / "models" / RERANKER.short_name).mkdir(parents=True)
        for name in RERANKER.files:
            (folder / name).symlink_to(hf_hub_download(RERANKER.name, name))
        installed = {model: model.folder for model in CATALOG if model is not RERANKER}
        for name in ("XDG_CACHE_HOME", "HOME"):
            monkeypatch.setenv(name, str(tmp_path))
        RERANKER.folder.parent.mkdir(parents=True)
        for model, place in installed.items():
            model.folder.symlink_to(place)
        shelf.home.settings_file.write_text("semantic = true\nmodels_folder = 'models'")
        shelf.put(a=[item("Otters", "Otters hold hands while they sleep.")])
        assert RERANKER.folder.is_dir(), "a home in semantic mode gets what it lacks on its next use"
        assert len(shelf.search("水獭睡觉时会做什么？")) == 1
