#include "base/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "nimber/host.h"

enum { PATH_SIZE = 1024 };

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* The numbers at the start of a file. A missing file, "max" and -1 all leave them 0. */
static void read_numbers(const char *folder, const char *name, uint64_t numbers[2]) {
    char path[4 * PATH_SIZE], text[64];
    numbers[0] = numbers[1] = 0;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file) return;
    if (fgets(text, sizeof text, file) && text[0] != '-') {
        char *rest;
        numbers[0] = strtoull(text, &rest, 10);
        numbers[1] = strtoull(rest, NULL, 10);
    }
    fclose(file);
}

/* What one group allows by itself, or 0 for no limit. */
typedef uint64_t (*group_reader)(const char *folder, bool is_version1);

/* Past memory.max a group is killed, and past memory.high it is slowed almost to a halt. */
static uint64_t group_memory(const char *folder, bool is_version1) {
    uint64_t max[2], high[2];
    read_numbers(folder, is_version1 ? "memory.limit_in_bytes" : "memory.max", max);
    read_numbers(folder, "memory.high", high);
    return high[0] > 0 && (max[0] == 0 || high[0] < max[0]) ? high[0] : max[0];
}

/* The group may run for `quota` microseconds in each `period`. A part of a core counts as one. */
static uint64_t group_processors(const char *folder, bool is_version1) {
    uint64_t numbers[2];
    read_numbers(folder, is_version1 ? "cpu.cfs_quota_us" : "cpu.max", numbers);
    uint64_t quota = numbers[0], period = numbers[1];
    if (is_version1) {
        read_numbers(folder, "cpu.cfs_period_us", numbers);
        period = numbers[0];
    }
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : 0;
}

/* Every ancestor of the group limits it too. A container may see only the top, as its own group. */
static uint64_t nested_limit(const char *root, const char *controller, const char *group,
                             group_reader read_group) {
    char folder[3 * PATH_SIZE];
    snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root, controller);
    size_t top = strlen(folder);
    snprintf(folder + top, sizeof folder - top, "%s", group);
    uint64_t limit = UINT64_MAX;
    for (;;) {
        uint64_t own = read_group(folder, *controller != '\0');
        if (own > 0) limit = least(limit, own);
        char *slash = strrchr(folder + top, '/');
        if (!slash) return limit;
        *slash = '\0';
    }
}

static bool list_has(const char *list, const char *name) {
    for (size_t size; *list; list += size + (list[size] == ',')) {
        size = strcspn(list, ",");
        if (size == strlen(name) && memcmp(list, name, size) == 0) return true;
    }
    return false;
}

/* The lines are such as "3:cpu,cpuacct:/a/b" in version 1, and "0::/a/b" in version 2. */
static uint64_t cgroup_limit(const char *root, const char *controller, group_reader read_group) {
    uint64_t limit = UINT64_MAX;
    char line[PATH_SIZE];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "r");
    if (!file) return limit;
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *list = strchr(line, ':'), *group = list ? strchr(++list, ':') : NULL;
        if (!group) continue;
        *group++ = '\0';
        if (*list && !list_has(list, controller)) continue;
        /* Controllers that share a mount have it under the whole list, and usually a link each. */
        limit = least(limit, nested_limit(root, list, group, read_group));
        if (strchr(list, ','))
            limit = least(limit, nested_limit(root, controller, group, read_group));
    }
    fclose(file);
    return limit;
}

uint64_t nb_cgroup_memory(const char *root) {
    return cgroup_limit(root, "memory", group_memory);
}

uint64_t nb_cgroup_processors(const char *root) {
    return cgroup_limit(root, "cpu", group_processors);
}

size_t nimber_machine_memory(void) {
    uint64_t limit = least(SIZE_MAX, nb_cgroup_memory(""));
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    if (pages > 0 && page_size > 0) limit = least(limit, (uint64_t)pages * (uint64_t)page_size);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY)
        limit = least(limit, address_space.rlim_cur);
    return (size_t)limit;
}

unsigned nimber_processors(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#if defined(CPU_COUNT) && !defined(__wasm__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
    if (count < 1) return 1;
    return (unsigned)least(least((uint64_t)count, nb_cgroup_processors("")), NIMBER_MAX_THREADS);
}
