"""What differs between Linux, macOS and Windows: libraries, paths, locks and writes.

These tests are few and need no data, because they also run under an emulator.
"""

import hashlib
import json
import tarfile
from pathlib import Path

import pytest

import evalatin

WORDS = [("arma", "arma", "NOUN"), ("cano", "cano", "VERB")]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALATIN_CACHE", str(tmp_path / "the cache"))


def test_the_module_tags_and_scores(tagger):
    tagged = tagger.tag("Gallia est omnis divisa in partes tres.")
    lemmas = [word.lemma for word in tagged[0]]
    assert lemmas == ["Gallia", "sum", "omnis", "diuido", "in", "pars", "tres", "."]
    guess = [("arma", "armo", "VERB"), WORDS[1]]
    assert evalatin.score([guess], gold=[WORDS]).accuracy["lemma"] == {"all": 50}


def test_a_tagged_folder_is_replaced_by_the_next_run(command):
    text = Path("my texts", "poëtae", "Aenēis.txt")
    text.parent.mkdir(parents=True)
    output = Path("tagged", "poëtae", "Aenēis.conllu")
    for line, expected in ("in partes", "partes\tpars"), ("rex uenit", "rex\trex"):
        text.write_bytes(f"{line}\r\n".encode())
        command("tag", "my texts", "--out", "tagged")
        assert expected in output.read_text(encoding="utf-8")
    assert list(output.parent.iterdir()) == [output]


def test_a_run_is_stored_twice_and_then_scored(command):
    for _ in range(2):
        command("reproduce", "lookup", "--manifest=sample")
    assert evalatin.score("lookup", manifest="sample").accuracy["pos"]["John"] > 0


def test_a_snapshot_spells_its_paths_as_every_system_reads_them(command, nouns, write):
    Path("runs").mkdir()
    Path("ci").mkdir()
    write("runs/mine/all.conllu", nouns)
    snapshot = Path("ci", "scores.json")
    check = ["check", "--manifest=sample", "--snapshot", snapshot]
    command(*check, Path("runs", "mine"), "--update")
    assert '"../runs/mine"' in json.dumps(json.loads(snapshot.read_bytes()))
    command(*check)


def test_a_file_deep_in_an_archive_is_fetched(command, write, monkeypatch):
    gold = write("gold.conllu", [WORDS])
    with tarfile.open("data.tar.gz", "w:gz") as archive:
        archive.add(gold, "top/test/gold.conllu")
    digest = hashlib.sha256(gold.read_bytes()).hexdigest()
    Path("sums").write_text(f"{digest}  test/gold.conllu\n")
    Path("task.toml").write_text("""
        format = 1
        name = "mine"
        title = "Mine"
        annotated = "main"
        training = [{ file = "test/gold.conllu" }]
        [[splits]]
        name = "all"
        title = "All"
        texts = [{ name = "Aeneid", gold = "test/gold.conllu" }]
        [sources.main]
        credit = "Vergil"
        licence = "Public domain"
        from.archive = "https://example.invalid/data.tar.gz"
        mirror = "data.tar.gz"
        checksums = "sums"
    """)
    monkeypatch.setenv("EVALATIN_MIRROR", str(Path.cwd()))
    fetched = command("fetch", "--manifest=task.toml").stdout.strip()
    assert Path(fetched).read_bytes() == gold.read_bytes()
