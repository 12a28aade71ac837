#!/bin/sh
# Called as `run INPUT ANSWER FEEDBACK_FOLDER`. Judges standard input by rules.toml.
here=$(dirname "$0")
"$here/mazejudge" --jobs 1 exported-validator "$here" output "$1" "$2" >"$3/judgemessage.txt"
case $? in
    0) exit 42 ;;
    1) exit 43 ;;
    *) exit 1 ;;
esac
