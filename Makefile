# Tests and runs share the release profile, because each profile compiles libtorch's bindings anew.
CARGO_FLAGS := --release --locked --workspace
TARGET := $(or $(CARGO_TARGET_DIR),target)
EVALATIN := $(TARGET)/release/evalatin
LINTERS := $(TARGET)/linters
MATURIN := $(TARGET)/maturin
PYTHON_CODE := examples bench python tests/random_trees.py
PYTORCH := $(TARGET)/pytorch

ifneq ($(wildcard ../shared/mirror),)
export EVALATIN_MIRROR ?= $(abspath ../shared/mirror)
endif

# Runs a command with LIBTORCH set, after installing the runtime if need be.
WITH_RUNTIME := LIBTORCH="$$($(EVALATIN) setup)" && export LIBTORCH &&
# Likewise with ONNX Runtime.
WITH_RUNTIMES := $(WITH_RUNTIME) ORT_DYLIB_PATH="$$($(EVALATIN) setup --onnx)" && export ORT_DYLIB_PATH &&

.PHONY: build harness reproduce test test-avx2 lint tables dist wheel test-wheel test-install release test-old-linux test-other-systems bench bench-operations bench-training training-step gpu-bundle test-gpu-bundle

build: harness
	$(WITH_RUNTIME) cargo build $(CARGO_FLAGS)

harness:
	cargo build $(CARGO_FLAGS) --bin evalatin

reproduce: build
	$(EVALATIN) reproduce --quick

# libtorch's threads wait for each other by spinning, which on busy cores makes a test a hundred times slower.
test test-avx2: export OMP_NUM_THREADS := 1

# Each test that cannot run on this machine adds a line to this file.
test: export EVALATIN_SKIPPED := $(abspath $(TARGET))/skipped-tests.tsv
test: dist $(LINTERS)/bin/udeval
	rm -f "$$EVALATIN_SKIPPED"
	@for task in evalatin-2020 evalatin-2022 evalatin-2024 evalatin-2026 ud-latin-perseus ud-latin-udante; do \
		$(EVALATIN) fetch --manifest $$task > /dev/null || echo "The data of $$task is absent; the tests that need it are skipped."; \
	done
	$(WITH_RUNTIMES) cargo test $(CARGO_FLAGS) --no-fail-fast
	$(WITH_RUNTIMES) tests/install.sh archive $(ARCHIVE)
	$(WITH_RUNTIME) tests/onnx.sh $(EVALATIN) $(LINTERS)/bin/python
	$(WITH_RUNTIMES) tests/ud.sh $(EVALATIN) $(LINTERS)/bin
	$(MAKE) test-wheel
	@tests/skipped.sh "$$EVALATIN_SKIPPED"

test-avx2: build
	$(WITH_RUNTIMES) tests/avx2.sh $(EVALATIN) cargo test $(CARGO_FLAGS)

$(LINTERS)/bin/udeval:
	python3 -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet ruff==0.17.8 mypy==2.5.0 onnx==1.24.0 udtools==0.2.9

lint: harness $(LINTERS)/bin/udeval
	$(LINTERS)/bin/ruff format --check --no-cache $(PYTHON_CODE)
	$(LINTERS)/bin/ruff check --no-cache $(PYTHON_CODE)
	$(WITH_RUNTIME) PYTHONPATH="$$LIBTORCH/.." $(LINTERS)/bin/mypy --strict --cache-dir $(TARGET)/mypy examples bench python/evalatin
	cargo fmt --all --check
	$(WITH_RUNTIME) cargo clippy $(CARGO_FLAGS) --all-targets -- -D warnings
	cargo clippy --release --locked --no-default-features -- -D warnings
	cargo clippy --release --locked --package evalatin-python --features binding -- -D warnings

# Rewrites the tables and the plot in README.md and REPRODUCE.md from the stored submissions.
tables: harness
	$(WITH_RUNTIME) UPDATE_TABLES=1 cargo test $(CARGO_FLAGS) --test harness --test real_data docs

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PACKAGE := evalatin-$(VERSION)-$(shell uname -m)-linux
ARCHIVE := dist/$(PACKAGE).tar.gz

dist: build
	rm -rf dist/$(PACKAGE)
	mkdir -p dist/$(PACKAGE)
	cp -R $(EVALATIN) $(EVALATIN)-worker *.md LICENSE-* docs examples recipes dist/$(PACKAGE)
	install -D -m 644 models/README.md dist/$(PACKAGE)/models/README.md
	tar -C dist -czf $(ARCHIVE) $(PACKAGE)
	rm -r dist/$(PACKAGE)

WHEEL := dist/evalatin-$(VERSION)-*_$(shell uname -m).whl

$(MATURIN)/bin/maturin:
	python3 -m venv $(MATURIN)
	$(MATURIN)/bin/pip install --quiet maturin==1.17.3

wheel: $(MATURIN)/bin/maturin
	rm -f $(WHEEL)
	$(MATURIN)/bin/maturin build --release --out dist

test-wheel: wheel
	tests/wheel.sh $(WHEEL)

# Installs the last commit with `cargo install --git` and with pip. Both build from nothing, so `test` leaves it out.
test-install: harness
	$(WITH_RUNTIMES) tests/install.sh git "file://$(CURDIR)"
	tests/wheel.sh "git+file://$(CURDIR)"

# `dist` and `wheel` need this machine's glibc. What this builds runs on glibc 2.28, and is tried there.
release: test-old-linux
	$(call try-aarch64,release,dist)

test-old-linux:
	release/toolchain.sh x86_64 $(MAKE) dist wheel
	release/symbols.sh $(ARCHIVE) $(WHEEL)
	$(WITH_RUNTIMES) tests/install.sh old-linux $(ARCHIVE)

# Builds the wheel for aarch64 Linux with a profile and into a folder, and tries it.
define try-aarch64
rm -f $(2)/evalatin-*_aarch64.whl
release/toolchain.sh cross $(MATURIN)/bin/maturin build --profile $(1) --out $(2) \
	--target aarch64-unknown-linux-gnu --compatibility manylinux_2_28
release/symbols.sh $(2)/evalatin-*_aarch64.whl
tests/aarch64.sh $(2)/evalatin-*_aarch64.whl
endef

# This wheel is not optimised, which saves minutes.
test-other-systems: $(MATURIN)/bin/maturin
	release/toolchain.sh linters actionlint .github/workflows/*.yml examples/github/*.yml
	release/toolchain.sh linters shellcheck --external-sources --source-path SCRIPTDIR .ci/run release/*.sh tests/*.sh
	release/toolchain.sh cross release/compile.sh
	$(call try-aarch64,dev,$(TARGET)/wheels)

bench: build wheel
	bench/score.sh $(EVALATIN)
	bench/parsing.sh $(EVALATIN)
	bench/commands.sh $(EVALATIN)
	bench/many-runs.sh $(EVALATIN)
	bench/rank.sh $(EVALATIN)
	bench/sweep.sh $(EVALATIN)
	bench/tag.sh $(EVALATIN) $(TARGET)/udpipe
	bench/editions.sh $(EVALATIN)
	bench/python.sh $(EVALATIN) $(WHEEL)

# Python cannot import the runtime that `setup` installs, which lacks the CUDA libraries.
$(PYTORCH)/installed:
	python3 -m venv $(PYTORCH)
	$(PYTORCH)/bin/pip install --quiet --no-compile torch==2.11.0 numpy
	touch $@

training-step: harness
	$(WITH_RUNTIME) cargo build $(CARGO_FLAGS) --example training-step

bench-training: training-step $(PYTORCH)/installed
	$(EVALATIN) fetch > /dev/null
	$(PYTORCH)/bin/python -B bench/training/compare.py $(TARGET)/release/examples/training-step

bench-operations: training-step
	$(WITH_RUNTIME) bench/operations.sh $(TARGET)/release/examples/training-step

BUNDLE := dist/evalatin-gpu

# Its `evalatin` holds neither the model nor the stored runs. The last line puts the whole one back.
gpu-bundle: build training-step
	rm -rf $(BUNDLE)
	EVALATIN_CACHE=$(BUNDLE)/cache $(EVALATIN) fetch > /dev/null
	cp $(EVALATIN)-worker $(TARGET)/release/examples/training-step bench/training/*.py LICENSE-* $(BUNDLE)
	cp gold/manifest.toml $(BUNDLE)/cache/credits.toml
	cargo build $(CARGO_FLAGS) --bin evalatin --no-default-features \
		--config 'profile.release.package.evalatin.opt-level="s"'
	cp $(EVALATIN) $(BUNDLE)
	strip $(BUNDLE)/evalatin $(BUNDLE)/evalatin-worker $(BUNDLE)/training-step
	tar -C dist -cJf $(BUNDLE).tar.xz $(notdir $(BUNDLE))
	rm -r $(BUNDLE)
	$(MAKE) harness

test-gpu-bundle: gpu-bundle $(PYTORCH)/installed
	tests/gpu-bundle.sh $(BUNDLE).tar.xz $(abspath $(PYTORCH))/bin/python
