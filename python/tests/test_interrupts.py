"""Each call here has no end of its own, so nothing depends on how fast it is."""

import os
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import COMMAND

import evalatin

# More than a pipe holds, so a write of it returns only once the call is reading.
BLOCK = b"Arma virumque cano. " * 5000


def test_ctrl_c_stops_tagging_while_other_threads_run(tagger):
    os.mkfifo("endless")

    def feed():
        with suppress(BrokenPipeError), open("endless", "wb", buffering=0) as pipe:
            pipe.write(BLOCK)
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                pipe.write(BLOCK)

    # If the call kept the GIL, this thread could not feed it.
    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    with pytest.raises(KeyboardInterrupt):
        tagger.tag(Path("endless"))
    feeder.join(timeout=120)
    assert not feeder.is_alive(), "the work goes on reading"
    assert tagger.tag("cano")[0][0].upos == "VERB"


@pytest.mark.parametrize("function", [evalatin.score, evalatin.compare])
def test_ctrl_c_ends_a_call_that_waits_for_input(function):
    os.mkfifo("silent")
    released = threading.Event()

    def hold():
        with open("silent", "wb"):
            os.kill(os.getpid(), signal.SIGINT)
            released.wait()

    threading.Thread(target=hold, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        function("silent", manifest="sample")
    released.set()


def test_ctrl_c_ends_the_command_without_a_traceback():
    os.mkfifo("silent")
    process = subprocess.Popen([COMMAND, "tag", "silent"], stderr=subprocess.PIPE)
    with open("silent", "wb"):
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120) == (None, b"")
    assert process.returncode == -signal.SIGINT
