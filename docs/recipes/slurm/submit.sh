#!/usr/bin/env bash
# usage: submit.sh SHARDS [FLAG...]
# Grades the workspace in the current folder as a job array, then merges. Prints both job ids.
# The flags are those of `mazejudge grade`. Set CPUS, SBATCH_PARTITION, SBATCH_TIMELIMIT, SBATCH_MEM_PER_CPU
# and the like as your cluster needs.
set -euo pipefail
shards=$1
shift
here=$(dirname "$(realpath "$0")")
out=$(mktemp -d "$PWD/shards-XXXX")

for_shards=() for_merge=()
while (($#)); do
    flag=("$1")
    case $1 in
    --*=* | --fail-fast | --no-cache | --no-sandbox | --rank | --must-pass | --replace-grades) ;;
    *) flag+=("${2:?$1 needs a value}") ;;
    esac
    shift ${#flag[@]}
    case ${flag[0]%%=*} in
    --problems | --submissions | --layout | --problem | --contestant | --student | --fail-fast | --no-cache | --no-sandbox)
        for_shards+=("${flag[@]}") ;;
    --adjustments | --encoding | --reveal) for_shards+=("${flag[@]}") for_merge+=("${flag[@]}") ;;
    *) for_merge+=("${flag[@]}") ;;
    esac
done
# Kept with the shards, so that a task that is submitted again by itself does just the same.
declare -p shards for_shards for_merge >"$out/flags"

array=$(sbatch --parsable --array="1-$shards" --cpus-per-task="${CPUS:-1}" --output="$out/%a.log" "$here/shard.sh" "$out")
array=${array%%;*}
# afterany: a shard with a judge error exits with 2 and still has results. Merging refuses a lost one.
merge=$(sbatch --parsable --dependency="afterany:$array" --output="$out/merge.log" "$here/merge.sh" "$out")
echo "$array ${merge%%;*}"
