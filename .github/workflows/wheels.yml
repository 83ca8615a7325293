# Builds the Python wheel for each system, and tries it there. The wheels are kept as the run's artifacts.
name: Wheels
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  wheel:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04 }
          - { system: linux-aarch64, runner: ubuntu-24.04-arm }
          - { system: macos-arm64, runner: macos-15 }
          - { system: windows-x86_64, runner: windows-2025 }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          # On Linux, the wheel is built in a container with glibc 2.28.
          manylinux: 2_28
          args: --release --out dist
      - name: Check the symbols
        if: runner.os == 'Linux'
        run: release/symbols.sh dist/*.whl
      - name: Score and tag with the installed wheel
        run: |
          python -m pip install dist/*.whl pytest
          cp -R python/tests "$RUNNER_TEMP/tests"
          cd "$RUNNER_TEMP"
          python -m pytest tests/test_every_system.py
      - name: Install ONNX Runtime as for a command that came without it
        run: |
          python -m pip uninstall --yes onnxruntime
          evalatin setup --onnx
          evalatin tag <<< 'in partes tres' | grep --word-regexp pars
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/*.whl
