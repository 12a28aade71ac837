#!/usr/bin/env bash
#SBATCH --job-name=mazejudge-merge
exec mazejudge merge "$1"/*.json "${@:2}"
