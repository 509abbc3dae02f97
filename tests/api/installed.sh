#!/usr/bin/env bash
# usage: installed.sh BUILD
# Installs the library, and builds and runs the project in outside/ against it.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/prefix" --component library
cmake -S "$source/tests/api/outside" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build "$work/build"
cd "$source/programs/basics"
"$work/build/my_tests"
