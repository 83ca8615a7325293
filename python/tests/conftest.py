"""These tests run against an installed wheel; `make test-wheel` sees to that."""

import os
import signal
import subprocess
import sysconfig
from pathlib import Path

import pytest

import evalatin

# Under an emulator, the variable names a script that starts the command.
INSTALLED = Path(sysconfig.get_path("scripts"), "evalatin")
COMMAND = Path(os.environ.get("EVALATIN_COMMAND", INSTALLED))


def pytest_runtest_logreport(report):
    """Adds a skipped test to the file from which `tests/skipped.sh` reports."""
    if report.skipped and "EVALATIN_SKIPPED" in os.environ:
        need = report.longrepr[2].removeprefix("Skipped: ")
        with open(os.environ["EVALATIN_SKIPPED"], "a", encoding="utf-8") as log:
            print(need, report.nodeid, sep="\t", file=log)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def ctrl_c():
    """A shell starts a background job with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def command():
    """Runs the wheel's command."""

    def run(*arguments, stdin="", status=0):
        done = subprocess.run(
            [COMMAND, *arguments],
            # Python's tables are 120 wide. Importing readline may set COLUMNS for child processes.
            env={**os.environ, "COLUMNS": "120"},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def tagger():
    return evalatin.Tagger()


@pytest.fixture
def nouns():
    """The sample's test texts, with each word as its own lemma and a noun."""
    texts = evalatin.blind_texts(manifest="sample").values()
    return [[(f, f, "NOUN") for f in forms] for text in texts for forms in text]


@pytest.fixture
def write():
    """Writes sentences as CoNLL-U."""

    def write(name, sentences):
        path = Path(name)
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8") as file:
            for sentence in sentences:
                for number, word in enumerate(sentence, 1):
                    print(number, *word, *"______", sep="\t", file=file)
                print(file=file)
        return path

    return write
