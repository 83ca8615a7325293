"""Tells the library what only Python knows."""

from importlib.util import find_spec

from . import _native


def announce(command: str | None = None) -> None:
    """Names the `evalatin` script, if this process is it, and the package onnxruntime."""
    # Only the package's shared library is used. Importing it would load NumPy too.
    spec = find_spec("onnxruntime")
    folders = spec.submodule_search_locations if spec else None
    _native.announce(command, next(iter(folders or []), None))
