#!/usr/bin/env bash
#SBATCH --job-name=mazejudge-shard
#SBATCH --hint=nomultithread
#SBATCH --requeue
# A compiler may use 2 GiB. Ask for more if a problem's memory limit is higher than that.
#SBATCH --mem-per-cpu=3G
set -eo pipefail
shards='' for_shards=()
# shellcheck source=/dev/null
source "$1/flags"
exec mazejudge grade --shard "$SLURM_ARRAY_TASK_ID/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --json "$1/$SLURM_ARRAY_TASK_ID.json" "${for_shards[@]}"
