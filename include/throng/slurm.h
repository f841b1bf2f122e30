/* Handing work to Slurm: a job array, and a summary job that starts when its tasks have ended, however they ended. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Each list ends with NULL. */
typedef struct {
    /* The program that the jobs run, and its arguments, which no shell reads. Each job adds `--threads N`, and
     * `--task I/N` with I from 0, or `--task summary`. */
    const char *const *command;
    const char *const *options; /* for sbatch, such as "--partition=short"; may be NULL */
    int most_tasks;             /* 0: up to 1,000, as far as the cluster allows */
} ThrongSlurm;

/* Slurm's job ids. */
typedef struct {
    long array; /* 0 if nothing was left for it to do */
    long summary;
    int tasks;
} ThrongSlurmJobs;

/* One of `count` equal shares of the work. */
typedef struct {
    int index, count;
} ThrongTask;

#ifdef __cplusplus
}
#endif
