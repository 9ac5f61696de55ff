/* What the machine allows this process. */
#ifndef NB_MACHINE_H
#define NB_MACHINE_H

#include <stddef.h>
#include <stdint.h>

/* The bytes, and the cores' worth of time, that the enclosing cgroups allow; UINT64_MAX for no
   limit. /proc and /sys are sought under `root`, which is "" for the machine's own. */
uint64_t nb_cgroup_memory(const char *root);
uint64_t nb_cgroup_processors(const char *root);

#endif
