import gc
import gzip
import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import evalatin

TEXT = "Gallia est omnis divisa in partes tres. Arma virumque canō."


def given(word):
    return {key: value for key, value in word._asdict().items() if value is not None}


def labels(tagged):
    return [[word[:4] for word in sentence] for sentence in tagged]


def test_words_and_conllu_are_the_commands(tagger, command):
    tagged = tagger.tag(TEXT, confidence=True, alternatives=2)
    flags = ["tag", "--confidence", "--alternatives=2"]
    conllu = command(*flags, stdin=TEXT).stdout
    assert tagged.to_conllu() == conllu.replace("id = stdin", "id = the_text")
    lines = command(*flags, "--format=jsonl", stdin=TEXT).stdout.splitlines()
    expected = [json.loads(line)["words"] for line in lines]
    for word in (word for sentence in expected for word in sentence):
        word.setdefault("guessed", False)
        for key in "alternatives", "feats_alternatives":
            word[key] = [tuple(one.values()) for one in word[key]]
    assert [[given(word) for word in sentence] for sentence in tagged] == expected


def test_a_file_conllu_and_forms_get_the_labels_of_their_text(tagger):
    tagged = tagger.tag(TEXT)
    Path("text.gz").write_bytes(gzip.compress(TEXT.encode()))
    forms = ([word.form for word in sentence] for sentence in tagged)
    for other in Path("text.gz"), tagged.to_conllu(), forms:
        assert labels(tagger.tag(other)) == labels(tagged)


def test_an_edition_keeps_its_places_and_takes_the_commands_options(tagger):
    text = "<aen. 1.1>\tArma virumque canō."
    (words,) = tagger.tag(text, enclitics="split", lemmas="v")
    assert [word.lemma for word in words] == ["arma", "vir", "que", "cano", "."]
    assert (words[3].citation, text[words[3].start : words[3].end]) == (
        "aen. 1.1",
        "canō",
    )
    assert "Person=1" in words[3].feats


def test_all_text_is_accounted_for_and_each_kind_can_be_included(tagger, command):
    tei = (
        "<TEI><text><head>Liber</head><p>Arma<note>id est</note> cano.</p></text></TEI>"
    )
    tagged = tagger.tag(tei)
    (account,) = tagged.accounts
    assert (account.tagged, account.passed_over) == (2, {"headings": 1, "notes": 2})
    note = tagged.notes[-1].removeprefix(account.file)
    assert note in command("tag", stdin=tei).stderr
    tagged = tagger.tag(tei, include="all", exclude=["headings"])
    forms = [[word.form for word in sentence] for sentence in tagged]
    assert forms == [["Arma", "cano", "."], ["id", "est"]]


def test_tagged_sentences_can_be_scored(tagger):
    verse = evalatin.blind_texts(manifest="sample")["Catullus"]
    scores = evalatin.score(tagger.tag(verse), manifest="sample")
    assert scores.accuracy["lemma"]["sample-verse"] > 80


def test_given_labels_are_replaced_unless_they_are_to_be_kept(tagger):
    given = "1\tPuellam\tpuer\tADJ\t_\tCase=Voc\t_\t_\t_\t_\n\n"
    (new,) = labels(tagger.tag([["Puellam"]]))[0]
    assert labels(tagger.tag(given)) == [[new]]
    kept = tagger.tag(given, keep=["lemma"], replace_features=False)
    assert labels(kept) == [[("Puellam", "puer", new[2], "Case=Voc")]]


def test_a_manifest_gives_its_conventions(tagger):
    assert tagger.tag("Servius", manifest="ud-latin-perseus")[0][0].lemma == "Servius"
    assert tagger.tag("Servius", manifest="evalatin-2022")[0][0].lemma == "seruius"


def test_a_data_frame_has_all_words_and_a_preview_the_first(tagger):
    tagged = pickle.loads(pickle.dumps(tagger.tag([["<i>", "cano"]] * 30)))
    frame = tagged.to_pandas()
    assert frame.iloc[-1].iloc[:5].to_dict() == {
        "sentence": 30,
        "id": 2,
        "form": "cano",
        "lemma": "cano",
        "upos": "VERB",
    }
    assert "first 50 of 60 words" in repr(tagged)
    assert tagged._repr_html_().count("<tr>") == 51
    assert "<i>" not in tagged._repr_html_()


@pytest.mark.parametrize("nothing", ["", " \n", []])
def test_no_words_give_no_sentences(tagger, nothing):
    tagged = tagger.tag(nothing)
    assert len(tagged) == 0
    assert "lemma" in tagged.to_pandas().columns


def test_bad_input_is_refused(tagger, command):
    with pytest.raises(TypeError, match="sentence 1 is 'Arma cano'"):
        tagger.tag(["Arma cano"])
    with pytest.raises(TypeError, match="unexpected keyword argument 'lemma'"):
        tagger.tag(TEXT, lemma="v")
    with pytest.raises(evalatin.Error, match=r"-1 is not in 0\.\.=100"):
        tagger.tag(TEXT, alternatives=-1)
    Path("model.onnx").write_text("no model")
    with pytest.raises(evalatin.Error) as raised:
        evalatin.Tagger("model.onnx")
    done = command("tag", "--model=model.onnx", status=1)
    assert done.stderr == f"error: {raised.value}\n"


@pytest.mark.parametrize(
    "option",
    ["layout", "include", "conventions", "enclitics", "lemmas", "keep", "alternatives"],
)
def test_a_bad_option_has_the_commands_message(tagger, command, option):
    value = 101 if option == "alternatives" else "other"
    with pytest.raises(evalatin.Error, match=r"^invalid value") as raised:
        tagger.tag(TEXT, **{option: value})
    done = command("tag", f"--{option.replace('layout', 'from')}={value}", status=2)
    assert done.stderr.startswith(f"error: {raised.value}\n")


@pytest.fixture
def texts():
    folder = Path("texts")
    (folder / "poets").mkdir(parents=True)
    (folder / "caesar.txt").write_text("Gallia est omnis divisa.")
    (folder / "poets" / "vergil.txt").write_text("Arma cano.")
    return folder


def test_a_folder_is_read_whole_though_a_file_fails(tagger, texts):
    (texts / "a.pdf").write_text("%PDF-1.4")
    with pytest.warns(UserWarning, match=r"a\.pdf: it is PDF"):
        tagged = tagger.tag(texts)
    assert tagged.files == ["texts/caesar.txt", "texts/poets/vergil.txt"]
    assert len(tagged.failures) == 1
    assert tagged.to_pandas().file.iloc[-1] == "texts/poets/vergil.txt"


def test_each_file_gets_the_commands_output(tagger, command, texts):
    outputs = tagger.tag_files(texts, "out", format="csv", lemmas="v").outputs
    assert outputs == [Path("out/caesar.csv"), Path("out/poets/vergil.csv")]
    done = command("tag", "texts/caesar.txt", "--format=csv", "--lemmas=v")
    assert outputs[0].read_text() == done.stdout
    with pytest.raises(evalatin.Error, match="1 of 3 inputs failed"):
        tagger.tag_files(["absent.txt", texts], "out")
    assert Path("out/poets/vergil.conllu").exists()


def test_a_lexicon_wins_and_a_bad_row_has_the_commands_message(tagger, command):
    Path("mine.csv").write_text("form;lemma;upos\ncano;canus;ADJ\n")
    for lexicon in "mine.csv", Path("mine.csv"), evalatin.Lexicon("mine.csv"):
        word = tagger.tag("Arma cano", lexicon=lexicon)[0][1]
        assert (word.lemma, word.upos) == ("canus", "ADJ")
    Path("mine.csv").write_text("cano,canus\narma\n")
    with pytest.raises(evalatin.Error, match="line 2") as raised:
        tagger.tag("Arma cano", lexicon="mine.csv")
    done = command("tag", "--lexicon=mine.csv", status=1)
    assert done.stderr == f"error: {raised.value}\n"


def test_tei_comes_back_as_the_command_writes_it(tagger, command):
    tei = "<TEI><text><l><w lemma='x'>Arma</w> cano.</l></text></TEI>"
    document = tagger.tag_tei(tei).document.decode()
    assert document == command("tag", "--format=tei", stdin=tei).stdout
    assert "lemma='x'" in document
    assert b"lemma='arma'" in tagger.tag_tei(tei, replace_labels=True).document
    with pytest.raises(evalatin.Error, match="is not TEI"):
        tagger.tag_tei(TEXT)


def test_threads_can_share_a_tagger(tagger):
    with ThreadPoolExecutor(4) as pool:
        results = [list(tagged) for tagged in pool.map(tagger.tag, [TEXT] * 8)]
    assert results == [list(tagger.tag(TEXT))] * 8


def test_the_garbage_collector_is_left_as_it_was(tagger):
    for switch, is_on in (gc.disable, False), (gc.enable, True):
        switch()
        tagger.tag(TEXT)
        assert gc.isenabled() == is_on


@pytest.mark.parametrize("first", ["import onnxruntime", "evalatin.Tagger()"])
def test_onnxruntime_can_be_imported_too(first):
    script = f"""import evalatin
{first}
import onnxruntime
print(evalatin.Tagger().tag("cano")[0][0].upos, onnxruntime.get_device())"""
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        env={**os.environ, "EVALATIN_CACHE": "empty", "ORT_DISABLE_TELEMETRY": "1"},
        text=True,
        timeout=300,
    )
    assert output == "VERB CPU\n"
