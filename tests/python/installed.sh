#!/usr/bin/env bash
# usage: installed.sh BUILD PYTHON PACKAGE_FOLDER
# Installs the module, moves its prefix, and runs a copy of examples/pytest against it.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for component in python tool; do
  cmake --install "$1" --prefix "$work/first" --component $component >/dev/null
done
mv "$work/first" "$work/prefix"
cp -r "$source/examples/pytest" "$work/example"
cd "$work/example"
export PYTHONPATH=$work/prefix/$3
"$2" -m pytest -q
"$2" -c 'import sys, vcop; vcop.load("sobel"); assert vcop.programs_folder().is_relative_to(sys.argv[1])' "$(realpath "$work")"
