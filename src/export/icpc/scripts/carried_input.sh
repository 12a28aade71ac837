#!/bin/sh
# Checks that standard input is a maze that keeps the promises in rules.toml.
here=$(dirname "$0")
"$here/mazejudge" --jobs 1 exported-validator "$here" input -- "$@" && exit 42
exit 43
