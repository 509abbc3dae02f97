#!/usr/bin/env bash
# usage: build_outside.sh find_package|FetchContent SOURCE BUILD
# Builds and runs the project in outside/, as a stranger would.
set -euo pipefail
way=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [[ $way == find_package ]]; then
  cmake --install "$build" --prefix "$work/prefix" --component library
  finding=-DCMAKE_PREFIX_PATH=$work/prefix
else
  # A repository of the files as they are now, committed or not.
  mkdir "$work/vcop"
  cp -r "$source"/{CMakeLists.txt,cmake,isa,asm,emu,io,api} "$work/vcop"
  git -C "$work/vcop" init -q -b main
  git -C "$work/vcop" add .
  git -C "$work/vcop" -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q -m snapshot
  finding=-DVCOP_URL=file://$work/vcop
fi

cmake -S "$source/tests/api/outside" -B "$work/build" "$finding" -DCMAKE_UNITY_BUILD=ON
cmake --build "$work/build" -j "$(nproc)"
cd "$source/programs/basics"
"$work/build/my_tests"
