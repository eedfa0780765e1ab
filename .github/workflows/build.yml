# Runs the checks, builds the library for every platform, and packs them all into one zip.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian's Godot, software GPU and validation layers are the ones that the checks are written against.
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask test

  library:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: linux-x86_64
            runner: ubuntu-24.04
            targets: x86_64-unknown-linux-gnu
            library: bin/linux-x86_64/libfluid_fx.so
          - name: linux-arm64
            runner: ubuntu-24.04
            targets: aarch64-unknown-linux-gnu
            library: bin/linux-arm64/libfluid_fx.so
          - name: windows-x86_64
            runner: windows-2022
            targets: x86_64-pc-windows-msvc
            library: bin/windows-x86_64/fluid_fx.dll
            # Players then need no Visual C++ runtime.
            rustflags: -C target-feature=+crt-static
          - name: macos
            runner: macos-15
            targets: aarch64-apple-darwin x86_64-apple-darwin
            library: bin/macos/libfluid_fx.dylib
            rustflags: -C link-arg=-Wl,-install_name,@rpath/libfluid_fx.dylib
          # Newer Android devices have pages of 16 KiB.
          - name: android-arm64
            runner: ubuntu-24.04
            targets: aarch64-linux-android
            library: bin/android-arm64/libfluid_fx.so
            rustflags: -C link-arg=-Wl,-z,max-page-size=16384
          - name: android-x86_64
            runner: ubuntu-24.04
            targets: x86_64-linux-android
            library: bin/android-x86_64/libfluid_fx.so
            rustflags: -C link-arg=-Wl,-z,max-page-size=16384
    env:
      TARGETS: ${{ matrix.targets }}
      LIBRARY: out/${{ matrix.library }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Link with the NDK, for Android 7 and later
        if: startsWith(matrix.name, 'android')
        run: |
          variable=$(echo "CARGO_TARGET_${TARGETS}_LINKER" | tr 'a-z-' 'A-Z_')
          tools=$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin
          echo "$variable=$tools/${TARGETS}24-clang" >> "$GITHUB_ENV"
      - name: Link with Zig, for the glibc that Godot's own builds need
        if: startsWith(matrix.name, 'linux')
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install ziglang==0.15.2 cargo-zigbuild==0.24.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
          printf 'COMMAND=zigbuild\nGLIBC=.2.28\n' >> "$GITHUB_ENV"
      - name: Build
        run: |
          built=()
          for target in $TARGETS; do
            rustup target add "$target"
            cargo "${COMMAND:-build}" --locked --release --package fluid-godot --target "$target${GLIBC:-}"
            built+=("target/$target/release/$(basename "$LIBRARY")")
          done
          mkdir -p "$(dirname "$LIBRARY")"
          if [ "$RUNNER_OS" = macOS ]; then
            lipo -create "${built[@]}" -output "$LIBRARY"
            codesign --force --sign - "$LIBRARY"
          else
            cp "${built[0]}" "$LIBRARY"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.name }}
          path: out
          if-no-files-found: error

  package:
    needs: [test, library]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v5
        with:
          pattern: library-*
          merge-multiple: true
          path: addons/fluid_fx
      - run: cargo xtask package --no-build
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test -f "dist/fluid_fx-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: fluid_fx
          path: dist/*.zip
          if-no-files-found: error
