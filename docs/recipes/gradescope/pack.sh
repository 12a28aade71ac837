#!/usr/bin/env bash
# Run this in the workspace. It makes a new folder with autograder.zip, which holds the secret cases and
# goes to Gradescope, and handout.zip, which holds only the kits and goes to the students.
set -euo pipefail
recipe=$(dirname "$(realpath "$0")")
out=$(realpath "${1:?usage: pack.sh NEW_FOLDER}")
mkdir "$out"
for problem in problems/*/; do
    mazejudge export "$problem" --to student "$out/handout/$problem"
done
settings=()
if [[ -f mazejudge.toml ]]; then
    settings=(mazejudge.toml)
    cp mazejudge.toml "$out/handout/"
fi
zip -qr "$out/autograder.zip" problems "${settings[@]}"
zip -qj "$out/autograder.zip" "$recipe/setup.sh" "$recipe/run_autograder" "$(command -v mazejudge)"
cd "$out/handout"
zip -qr ../handout.zip .
