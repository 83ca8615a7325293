import json
import pickle
from pathlib import Path

import pytest

import evalatin

GOLD = [[("arma", "arma", "NOUN"), ("cano", "cano", "VERB")], [("et", "et", "CCONJ")]]


def test_a_folder_gives_the_commands_table_in_each_format(command, nouns, write):
    write("out/all.conllu", nouns)
    scores = evalatin.score(Path("out"), manifest="sample")
    formats = {
        "table": f"{scores}\n",
        "markdown": scores.to_markdown(),
        "latex": scores.to_latex(),
        "csv": scores.to_csv(),
        "json": scores.to_json(),
    }
    for name, text in formats.items():
        done = command("score", "out", "--manifest=sample", f"--format={name}")
        assert text == done.stdout
    assert all(note in done.stderr for note in scores.notes)


def test_labels_in_memory_score_as_their_file(nouns, write):
    write("out/all.conllu", nouns)
    in_memory = evalatin.score(iter(nouns), name="out", manifest="sample")
    written = evalatin.score("out", manifest="sample")
    assert in_memory.accuracy == written.accuracy
    assert in_memory.rows == written.rows
    pos = in_memory.accuracy["pos"]
    assert 0 < pos["sample-prose"] == (pos["John"] + pos["Nepos"]) / 2


def test_a_missing_text_or_task_has_no_figure_and_a_note():
    john = evalatin.blind_texts(manifest="sample")["John"]
    tags = [[(form, None, "VERB") for form in forms] for forms in john]
    scores = evalatin.score(tags, manifest="sample")
    assert {task: list(on) for task, on in scores.accuracy.items()} == {"pos": ["John"]}
    assert any("Nepos is missing" in note for note in scores.notes)


def test_gold_may_be_sentences_or_a_file(write):
    ours = [[("arma", "", "NOUN"), ["cano", "cano", "noun"]], [("et", "ac", "CCONJ")]]
    for gold in GOLD, write("gold.conllu", GOLD):
        assert evalatin.score(ours, gold=gold).accuracy == {
            "lemma": {"all": pytest.approx(100 / 3)},
            "pos": {"all": pytest.approx(200 / 3)},
        }


def test_the_training_sentences_can_be_the_gold():
    gold = evalatin.training_sentences(manifest="sample")
    assert evalatin.score(gold, gold=gold).accuracy["lemma"] == {"all": 100}


def test_the_validation_split_is_the_commands(command, write):
    task = {"manifest": "sample", "split": "validation"}
    flags = ["--manifest=sample", "--split=validation"]
    held_out = evalatin.blind_texts(**task)["validation"]
    train = [
        [word[0] for word in words] for words in evalatin.training_sentences(**task)
    ]
    whole = evalatin.training_sentences(manifest="sample")
    assert sorted(train + held_out) == sorted([w[0] for w in words] for words in whole)

    nouns = [[(form, form, "NOUN") for form in forms] for forms in held_out]
    write("out/all.conllu", nouns)
    scores = evalatin.score(nouns, name="out", **task)
    assert scores.to_csv() == command("score", "out", *flags, "--format=csv").stdout

    command("train", "lookup", *flags)
    ranking = evalatin.compare("out", "lookup", **task)
    printed = command("compare", "out", "lookup", *flags, "--format=csv").stdout
    assert ranking.to_csv() == printed


def test_a_split_of_the_test_set_chooses_texts():
    texts = evalatin.blind_texts(manifest="sample", split="sample-prose")
    assert list(texts) == ["John", "Nepos"]
    with pytest.raises(evalatin.Error, match="sample-prose"):
        evalatin.blind_texts(manifest="sample", split="prose")
    with pytest.raises(evalatin.Error, match="leave out `split`"):
        evalatin.score(GOLD, gold=GOLD, split="validation")


def test_features_are_scored_as_a_string_or_a_dict():
    def words(first, second):
        return [[("arma", "arma", "NOUN", first), ("et", "et", "CCONJ", second)]]

    def accuracy(*features):
        gold = words("Case=Acc|Number=Plur", None)
        scores = evalatin.score(words(*features), gold=gold, manifest="evalatin-2022")
        return scores.accuracy["feats"]["all"]

    assert accuracy({"Number": "Plur", "Case": "Acc"}, {}) == 100
    assert accuracy({"Case": "Nom"}, None) == accuracy("Case=Nom", "_") == 50


def test_training_sentences_have_the_features_that_a_task_scores():
    Path("UD").mkdir()
    for part, form in ("train", "rosam"), ("test", "uiam"):
        row = f"1\t{form}\t{form[:-1]}\tNOUN\t_\tCase=Acc\t_\t_\t_\t_\n\n"
        Path(f"UD/xx_tiny-ud-{part}.conllu").write_text(row)
    gold = evalatin.training_sentences(manifest="UD")
    assert gold == [[("rosam", "rosa", "NOUN", "Case=Acc")]]
    assert len(evalatin.training_sentences(manifest="sample")[0][0]) == 3


def test_a_name_means_all_its_seeds(command, nouns, write):
    write("1/all.conllu", nouns)
    write("2/all.conllu", [[(*word[:2], "VERB") for word in s] for s in nouns])
    for seed in "12":
        command("import", seed, "--name=mine", f"--seed={seed}", "--manifest=sample")

    def verse(name):
        return evalatin.score(name, manifest="sample").accuracy["pos"]["sample-verse"]

    assert verse("mine+seed=1") == verse("1")
    assert verse("mine") == pytest.approx((verse("1") + verse("2")) / 2)
    ranking = evalatin.compare("mine", manifest="sample")
    assert ranking.rows[-1]["accuracy"] == round(verse("mine"), 2)


def test_an_argument_that_would_have_no_effect_is_refused():
    with pytest.raises(evalatin.Error, match="leave out `name`"):
        evalatin.score("lookup", name="mine")
    with pytest.raises(evalatin.Error, match="leave out --submissions"):
        evalatin.score(GOLD, gold=GOLD, submissions="runs")


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (
            ["--pairs", "--each-seed", "--method=randomisation", "--seed=7"],
            {"pairs": True, "each_seed": True, "method": "randomisation", "seed": 7},
        ),
    ],
)
def test_compare_gives_the_commands_table(command, nouns, write, flags, options):
    write("nouns/all.conllu", nouns)
    write("-verbs/all.conllu", [[(*word[:2], "VERB") for word in s] for s in nouns])
    systems = ["nouns", Path("-verbs")]
    table = evalatin.compare(*systems, resamples=99, manifest="sample", **options)
    arguments = [*flags, "--resamples=99", "--manifest=sample", "--", *systems]
    assert f"{table}\n" == command("compare", *arguments).stdout
    # As text, so that a count that became a float would differ too.
    assert repr(table.rows) == repr(json.loads(table.to_json())[0]["rows"])


def test_results_become_data_frames_and_survive_pickling():
    scores = pickle.loads(pickle.dumps(evalatin.score(GOLD, gold=GOLD)))
    frame = scores.to_pandas()
    assert list(frame.task) == list(scores.accuracy) == ["lemma", "pos"]
    assert frame.correct.sum() == 6


def test_a_name_stays_text_in_a_notebook():
    html = evalatin.score(GOLD, gold=GOLD, name="<b>run</b>")._repr_html_()
    assert "<table" in html
    assert "&lt;b&gt;run" in html
    assert "<b>" not in html


@pytest.mark.parametrize("function", ["score", "compare"])
@pytest.mark.parametrize("system", ["nobody", "spaced"])
def test_errors_have_the_commands_message(command, function, system):
    Path("spaced").write_text("1 arma arma NOUN\n")
    with pytest.raises(evalatin.Error) as raised:
        getattr(evalatin, function)(system, manifest="sample")
    done = command(function, system, "--manifest=sample", status=1)
    assert done.stderr == f"error: {raised.value}\n"
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize("option", [{"resamples": 5}, {"method": "t-test"}])
def test_a_bad_option_has_the_commands_message(command, option):
    with pytest.raises(evalatin.Error, match=r"^invalid value") as raised:
        evalatin.compare("lookup", **option)
    flags = [f"--{name}={value}" for name, value in option.items()]
    done = command("compare", "lookup", *flags, status=2)
    assert done.stderr.startswith(f"error: {raised.value}\n")


@pytest.mark.parametrize(
    ("system", "error", "message"),
    [
        ([], evalatin.Error, "no sentences"),
        ([[]], evalatin.Error, "sentence 1 has no words"),
        ([[("", "a", "X")]], evalatin.Error, "word 1: the form is empty"),
        ([GOLD[0], [("et", "e\tt", "X")]], evalatin.Error, "sentence 2, word 1.*tab"),
        ([[("alia", "a", "X")]], evalatin.Error, "different text"),
        (None, TypeError, "labels is None"),
        ({"John": GOLD}, TypeError, "give a list of sentences"),
        (GOLD[0], TypeError, "sentence 1, word 1 is 'arma'"),
        ([[("arma", "NOUN")]], TypeError, r"list of \(form, lemma, upos\)"),
        ([[("arma", "arma", 7)]], TypeError, "sentence 1, word 1 is"),
        ([[("arma", "arma", "X", ["Case=Nom"])]], TypeError, "a str or a dict"),
        ([[("arma", "arma", "X", {"Person": 3})]], TypeError, "a str or a dict"),
    ],
)
def test_bad_labels_are_refused_with_their_place(system, error, message):
    with pytest.raises(error, match=message):
        evalatin.score(system, gold=GOLD)


TREE = [
    ("puer", "puer", "NOUN", "_", 2, "nsubj:pass"),
    ("amatur", "amo", "VERB", "_", 0, "root"),
]


def test_a_parsers_words_are_scored_on_their_heads_and_relations():
    parse = [("puer", "puer", "NOUN", None, 2, "nsubj"), TREE[1]]

    def figures(**options):
        scores = evalatin.score(
            [parse], gold=[TREE], manifest="evalatin-2026", **options
        )
        return {metric: on["all"] for metric, on in scores.accuracy.items()}

    assert figures(metrics=["uas", "las"]) == {"uas": 100, "las": 100}
    assert figures(metrics="las", subtypes=True) == {"las-subtypes": 50}
    with pytest.raises(evalatin.Error, match="no metric is called"):
        figures(metrics="bleu")


def test_a_broken_tree_is_refused_unless_it_may_count_as_wrong():
    cycle = [[TREE[0], ("amatur", "amo", "VERB", "_", 1, "root")]]
    task = {"gold": [TREE], "manifest": "evalatin-2024"}
    with pytest.raises(evalatin.Error, match="labels:1: word 1 is in a cycle"):
        evalatin.score(cycle, **task)
    scores = evalatin.score(cycle, allow_broken_trees=True, **task)
    assert scores.accuracy["uas"] == {"all": 0}
    assert any("count as wrong: 1" in note for note in scores.notes)
