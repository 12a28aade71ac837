#!/usr/bin/env bash
#SBATCH --job-name=mazejudge-merge
#SBATCH --mem-per-cpu=3G
set -eo pipefail
for_merge=()
# shellcheck source=/dev/null
source "$1/flags"
exec mazejudge merge "$1"/*.json "${for_merge[@]}"
