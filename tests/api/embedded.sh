#!/usr/bin/env bash
# usage: embedded.sh FOLDER [CMAKE OPTION...]
# Builds and runs the project in outside/, with vcop fetched from a git URL. This one build also stands for those
# that differ most from ours: under add_subdirectory, a file at a time, and without the JIT.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
rm -rf "$1/repository" "$1/outside"
mkdir -p "$1/repository"
work=$(realpath "$1")

# A repository of the files as they are now, committed or not.
snapshot() { git --git-dir="$work/repository/.git" --work-tree="$source" -C "$source" "$@"; }
git init -q -b main "$work/repository"
snapshot add --all
snapshot -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q -m snapshot

cmake -S "$source/tests/api/outside" -B "$work/outside" --log-level=WARNING -DVCOP_URL="file://$work/repository" \
  -DVCOP_JIT=OFF "${@:2}"
cmake --build "$work/outside" -j "$(nproc)"
(cd "$source/programs/basics" && "$work/outside/my_tests")
"$work/outside/my_bench"
"$work/outside/_deps/vcop-build/vcop" test "$source/tests/conformance"
