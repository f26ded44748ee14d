#!/usr/bin/env bash
# usage: check.sh <host> <compiler> <flag>...
# Rebuilds the plugin under a running host, first badly and then with the edit.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
compile=("${@:2}" -shared -fPIC "$here/game.c" -o "$work/game.so")

"${compile[@]}"
coproc host { "$1" "$work/game.so"; }
pid=$host_PID to_host=${host[1]} from_host=${host[0]}

frame() {
    echo >&"$to_host"
    local line=
    while [[ $line != frame* ]]; do
        read -r line <&"$from_host"
        echo "$line" >>"$work/output"
    done
}

frame
frame
truncate -s 4096 "$work/game.so"
frame
"${compile[@]}" -DEDITED
frame
frame
exec {to_host}>&-
wait "$pid"
diff -u "$here/expected.txt" "$work/output"
