import doctest
import os
import tarfile
from importlib import metadata, resources
from pathlib import Path

import pytest

import evalatin


def test_the_command_uses_the_onnxruntime_that_came_with_it(command, monkeypatch):
    monkeypatch.setenv("EVALATIN_CACHE", "empty")
    monkeypatch.setenv("PATH", "")
    assert "\tpartes\tpars\tNOUN" in command("tag", stdin="in partes tres").stdout
    package = metadata.distribution("onnxruntime").locate_file("onnxruntime")
    assert command("setup", "--onnx").stdout.startswith(str(package))


def test_the_command_keeps_its_name_and_exit_status(command):
    assert "Usage: evalatin " in command("no-such-command", status=2).stderr


def test_slurm_jobs_start_the_command_and_not_python(command, monkeypatch):
    scripts = {"squeue": "", "sbatch": 'echo "$@" > submitted; exit 1'}
    for name, script in scripts.items():
        Path(name).write_text(f"#!/bin/sh\n{script}\n")
        Path(name).chmod(0o755)
    monkeypatch.setenv("EVALATIN_CACHE", "empty")
    monkeypatch.setenv("PATH", str(Path.cwd()))
    done = command("reproduce", "lookup", "--manifest=sample", "--slurm", status=1)
    assert str(done.args[0]) in Path("submitted").read_text()


def test_the_metadata_has_the_commands_version_and_licences(command):
    said = command("--version").stdout
    assert said.startswith(f"evalatin {metadata.version('evalatin')}\n")
    licences = metadata.metadata("evalatin")["License-Expression"].split(" AND ")
    assert [licence.strip("()") in said for licence in licences] == [True, True]
    assert resources.files(evalatin).joinpath("py.typed").is_file()


def test_the_modules_example():
    assert doctest.testmod(evalatin) == (0, 2)


def test_the_examples_in_the_docs():
    archive = Path(os.environ["EVALATIN_REFERENCE"], "udpipe1-a.tar.gz")
    if not archive.exists():
        pytest.skip(
            "other systems' outputs with the organisers' counts, in EVALATIN_REFERENCE"
        )
    with tarfile.open(archive) as files:
        files.extractall("udpipe1-a", filter="data")
    page = Path(__file__).parent.parent / "python.md"
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


def test_a_library_that_does_not_load_has_the_systems_reason(command, monkeypatch):
    library = Path("empty.so").absolute()
    library.touch()
    monkeypatch.setenv("ORT_DYLIB_PATH", str(library))
    assert "file too short" in command("tag", stdin="cano", status=1).stderr
