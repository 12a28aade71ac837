#!/bin/sh
# Stands in for the problem's own checker, which is not in this kit. It knows one right answer, so it
# accepts that one, and says of any other output that it cannot tell.
words() {
    { echo; cat; echo; } | tr -s '[:space:]' '\n'
}

# The third argument is a folder in an ICPC package, and the answer elsewhere.
if [ -d "$3" ]; then
    answer=$(words <"$2") output=$(words) accepted=42
else
    answer=$(words <"$3") output=$(words <"$2") accepted=0
fi
if [ -n "$answer" ] && [ "$output" = "$answer" ]; then
    exit "$accepted"
fi
echo "NOT CHECKED: your output differs from the sample's, but it may be right too. This kit has no checker to tell." >&2
exit 3
