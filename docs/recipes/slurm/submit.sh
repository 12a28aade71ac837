#!/usr/bin/env bash
# usage: submit.sh SHARDS [REPORT FLAG...]
# Grades the workspace in the current folder as a job array, then merges. Prints both job ids.
# Set SBATCH_PARTITION, SBATCH_ACCOUNT, SBATCH_TIMELIMIT and the like as your cluster needs.
set -euo pipefail
shards=$1
shift
here=$(dirname "$(realpath "$0")")
out=$(mktemp -d "$PWD/shards-XXXX")

array=$(sbatch --parsable --array="1-$shards" --requeue --cpus-per-task="${CPUS:-1}" \
    --output="$out/%a.log" "$here/shard.sh" "$out")
array=${array%%;*}
# afterany: a shard with a judge error exits with 2 and still has results. Merging refuses a lost one.
merge=$(sbatch --parsable --dependency="afterany:$array" --output="$out/merge.log" "$here/merge.sh" "$out" "$@")
echo "$array ${merge%%;*}"
