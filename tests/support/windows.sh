#!/usr/bin/env bash
# Try dicelang on Windows' own Python, under Wine: the tests that depend on the platform, and then
# a whole game with a save and a resume. It needs `wine` (64 bits), `micromamba` and pip.
#
#   tests/support/windows.sh [FOLDER]    with a folder, what is installed there is kept for the next run
set -euo pipefail
cd "$(dirname "$0")/../.."
work=${1:-$(mktemp -d)}
[ $# -gt 0 ] || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b' # numpy needs the real C runtime
export WINEPATH="Z:$work/python;Z:$work/python/Library/bin"
packages=$work/python/Lib/site-packages

python3 -m pip wheel -q --no-deps --wheel-dir "$work/dist" .
for_windows=(python3 -m pip install -q --upgrade --target "$packages" --platform win_amd64
  --python-version 3.11 --only-binary :all:)
if [ ! -d "$work/python" ]; then
  micromamba create -y -q -p "$work/python" --platform win-64 -c conda-forge python=3.11
  wine winecfg -v win10
  # pip judges markers by this machine, so what only Windows needs is named too.
  "${for_windows[@]}" "$(echo "$work"/dist/*.whl)[lsp]" colorama hypothesis pytest
fi
"${for_windows[@]}" --no-deps "$work"/dist/*.whl

# Through pipes, since Wine's Python cannot use some kinds of file as its standard streams.
python() { wine "$work/python/python.exe" "$@" 2>&1 | cat; }

python -m pytest -q -p no:cacheprovider tests/released tests/interpreter/saves \
  tests/dsl/test_files.py tests/repl/test_lsp.py tests/repl/test_platforms.py < <(:)

cd "$work"
rm -f game.yaml
turns() { for box in "$@"; do printf 'score %s\nscore %s\n' "$box" "$box"; done; }
turns aces twos threes fours fives sixes |
  python -m dicelang run yacht --players Zoë,李 --seed 1 --save game.yaml >first.txt
turns chance four_of_a_kind full_house little_straight big_straight yacht |
  python -m dicelang resume game.yaml >second.txt
grep -q '李 scores .* in sixes' first.txt
grep -E '(Zoë|李) wins!' second.txt
python -m dicelang simulate pig --games 2000 --seed 1 --jobs 2 --skill-games 0 < <(:) | grep -i games
