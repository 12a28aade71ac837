#!/bin/sh
# Runs a validator that exits with 0 for a valid input. In a flag, %20 stands for a space.
for flag; do
    shift
    set -- "$@" "$(printf %s "$flag" | sed 's/%20/ /g')"
done
"$(dirname "$0")/validator" "$@" && exit 42
exit 43
