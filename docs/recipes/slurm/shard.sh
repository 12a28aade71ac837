#!/usr/bin/env bash
#SBATCH --job-name=mazejudge-shard
#SBATCH --hint=nomultithread
exec mazejudge grade --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --json "$1/$SLURM_ARRAY_TASK_ID.json"
