#!/bin/bash
# As a task of an array, draws its share of a sweep's maps. Alone, draws what is missing and gathers the results.
# slurm/submit-sweep queues both.
#SBATCH --job-name=flatland-sweep
#SBATCH --nodes=1 --exclusive --mem=0
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@180 --requeue --open-mode=append

share=()
[[ -z ${SLURM_ARRAY_TASK_ID:-} ]] || share=(--task "$SLURM_ARRAY_TASK_ID" --tasks "$SLURM_ARRAY_TASK_COUNT")
exec slurm/launch run jobs/sweep.toml "$@" "${share[@]}"
