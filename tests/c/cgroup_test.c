/* The limits of cgroups, read from copies of the files that the kernel gives. */
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/machine.h"
#include "check.h"

enum { PATH_SIZE = 1024 };

static char root[PATH_SIZE / 2];

static void put(const char *name, const char *text) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "w");
    CHECK(file);
    if (!file) return;
    fputs(text, file);
    fclose(file);
}

static void test_no_cgroup_is_no_limit(void) {
    CHECK(nb_cgroup_processors(root) == UINT64_MAX);
    CHECK(nb_cgroup_memory(root) == UINT64_MAX);
}

static void test_version_2_takes_the_tightest_ancestor(void) {
    put("proc/self/cgroup", "0::/jobs/a:b/step\n");
    put("sys/fs/cgroup/jobs/a:b/step/cpu.max", "max 100000\n");
    CHECK(nb_cgroup_processors(root) == UINT64_MAX);
    put("sys/fs/cgroup/jobs/a:b/cpu.max", "800000 100000\n");
    CHECK_EQUAL(nb_cgroup_processors(root), 8);
    put("sys/fs/cgroup/jobs/cpu.max", "125000 50000\n");
    CHECK_EQUAL(nb_cgroup_processors(root), 3);
    put("sys/fs/cgroup/jobs/a:b/step/cpu.max", "1000 100000\n");
    CHECK_EQUAL(nb_cgroup_processors(root), 1);
    put("sys/fs/cgroup/jobs/memory.max", "4096\n");
    put("sys/fs/cgroup/jobs/a:b/memory.max", "max\n");
    CHECK_EQUAL(nb_cgroup_memory(root), 4096);
}

static void test_version_2_takes_the_lower_of_max_and_high(void) {
    put("proc/self/cgroup", "0::/slice/unit\n");
    put("sys/fs/cgroup/slice/unit/memory.max", "max\n");
    put("sys/fs/cgroup/slice/unit/memory.high", "max\n");
    CHECK(nb_cgroup_memory(root) == UINT64_MAX);
    put("sys/fs/cgroup/slice/unit/memory.high", "16384\n");
    CHECK_EQUAL(nb_cgroup_memory(root), 16384);
    put("sys/fs/cgroup/slice/unit/memory.max", "32768\n");
    CHECK_EQUAL(nb_cgroup_memory(root), 16384);
    put("sys/fs/cgroup/slice/unit/memory.max", "8192\n");
    CHECK_EQUAL(nb_cgroup_memory(root), 8192);
    put("sys/fs/cgroup/slice/memory.high", "4096\n");
    CHECK_EQUAL(nb_cgroup_memory(root), 4096);
}

static void test_version_1_reads_only_the_cpu_controller(void) {
    put("proc/self/cgroup", "4:memory:/m\n3:cpuset:/other\n2:cpu,cpuacct:/x/y\nbroken\n0::/\n");
    put("sys/fs/cgroup/cpu,cpuacct/other/cpu.cfs_quota_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/other/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/x/y/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu,cpuacct/x/y/cpu.cfs_period_us", "100000\n");
    CHECK(nb_cgroup_processors(root) == UINT64_MAX);
    put("sys/fs/cgroup/cpu,cpuacct/x/cpu.cfs_quota_us", "400000\n");
    put("sys/fs/cgroup/cpu,cpuacct/x/cpu.cfs_period_us", "100000\n");
    CHECK_EQUAL(nb_cgroup_processors(root), 4);
    put("sys/fs/cgroup/memory/m/memory.limit_in_bytes", "8192\n");
    CHECK_EQUAL(nb_cgroup_memory(root), 8192);
}

static void test_a_container_sees_its_group_at_the_top(void) {
    put("proc/self/cgroup", "2:cpuacct,cpu:/docker/0123\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    CHECK_EQUAL(nb_cgroup_processors(root), 2);
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place) {
    (void)facts, (void)type, (void)place;
    return remove(path);
}

int main(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/nimber-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(root)) return EXIT_FAILURE;
    RUN(test_no_cgroup_is_no_limit);
    RUN(test_version_2_takes_the_tightest_ancestor);
    RUN(test_version_2_takes_the_lower_of_max_and_high);
    RUN(test_version_1_reads_only_the_cpu_controller);
    RUN(test_a_container_sees_its_group_at_the_top);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return check_report();
}
