// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/cluster.h"

#include "base/child.h"
#include "cluster/slurm.h"

const char *const launcher_names[] = {"auto", "pdsh", "clush", "srun"};

bool cluster_is_requested(const struct cluster_request *request)
{
    return request->hosts.count || request->job || request->launcher || request->program;
}

static bool add_job(struct cluster *cluster, const char *job, struct error *error)
{
    struct hostlist nodes = {0};
    struct hostlist *list = cluster->hosts.names.count ? &nodes : &cluster->hosts;
    bool added = slurm_find_job(job, cluster->job, sizeof(cluster->job), list, error);
    size_t index = 0;
    VECTOR_EACH (name, &cluster->hosts.names)
        added =
            added && (hostlist_find(list, *name, &index) ||
                      error_set(error, "%s is none of its nodes; leave it out of --hosts", *name));
    hostlist_free(&nodes);
    return added || error_prefix(error, "--job %s", job);
}

static bool find_launcher(struct cluster *cluster, struct error *error)
{
    static const char *const packages[] = {"", "pdsh", "clustershell", "slurm-client"};
    if (cluster->launcher)
        return child_is_installed(launcher_names[cluster->launcher]) ||
               error_set(error, "%s is not installed; it is in the package %s",
                         launcher_names[cluster->launcher], packages[cluster->launcher]);
    cluster->launcher = LAUNCHER_SRUN;
    if (*cluster->job && child_is_installed("srun"))
        return true;
    for (cluster->launcher = LAUNCHER_PDSH; cluster->launcher < LAUNCHER_SRUN; cluster->launcher++)
        if (child_is_installed(launcher_names[cluster->launcher]))
            return true;
    return error_set(error, "no launcher is there to reach the hosts; install pdsh or "
                            "clustershell, or give a Slurm job with --job");
}

bool cluster_open(struct cluster *cluster, const struct cluster_request *request,
                  const struct sysroot *root, struct error *error)
{
    *cluster = (struct cluster){
        .launcher = request->launcher, .program = request->program, .sysroot = root->path};
    if (!request->hosts.count && !request->job)
        return error_usage(error, "name the hosts, with --hosts or --job");
    if (request->launcher == LAUNCHER_SRUN && !request->job)
        return error_usage(error, "--launcher srun joins a running job; name it with --job");
    VECTOR_EACH (text, &request->hosts)
        if (!hostlist_add(&cluster->hosts, *text, error)) {
            error->usage = **text != '@';
            return error_prefix(error, "--hosts");
        }
    return (!request->job || add_job(cluster, request->job, error)) &&
           find_launcher(cluster, error);
}

void cluster_close(struct cluster *cluster)
{
    hostlist_free(&cluster->hosts);
}
