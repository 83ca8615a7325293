"""The `evalatin` command that the wheel installs."""

import os
import signal
import sys

from . import _host, _native


def main() -> int:
    # Python's handler would wait for the command to return. The executable ends at once.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _host.announce(os.path.abspath(sys.argv[0]))
    return _native.main(sys.argv)
