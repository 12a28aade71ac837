#!/bin/sh
# Stands in for the program that a solution talks to, which is not in this kit.
echo "NOT CHECKED: your program compiles, but this kit has no interactor for it to talk to." >&2
exit 3
