// SPDX-License-Identifier: GPL-2.0-or-later
/* Asking Slurm about a job. */
#ifndef IBTOP_CLUSTER_SLURM_H
#define IBTOP_CLUSTER_SLURM_H

#include "cluster/hostlist.h"

/* Adds a running job's nodes, and gives the plain number by which srun knows it. */
bool slurm_find_job(const char *job, char *number, size_t size, struct hostlist *nodes,
                    struct error *error);
/* The same, from what squeue has printed. */
bool slurm_read_job(int fd, char *number, size_t size, struct hostlist *nodes, struct error *error);

#endif
