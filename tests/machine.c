/* Limits on processors and memory, and the builds of OpenBLAS. */
#include "base/control_group.h"
#include "base/processors.h"
#include "tests/support/pty.h"
#include "tests/support/shell.h"

#define STUDY " --simulated --subjects 6 --folds 2 --hidden 3 --no-cache"

TEST(version_2_limits_are_the_least_of_the_ancestors)
{
    check_that(control_group_room("two") == SIZE_MAX &&
               control_group_processors("two") == SIZE_MAX);
    write_text("two/proc/self/cgroup", "0::/batch/job\n");
    write_text("two/sys/fs/cgroup/batch/job/memory.max", "max\n");
    write_text("two/sys/fs/cgroup/batch/job/cpu.max", "max 100000\n");
    check_that(control_group_room("two") == SIZE_MAX &&
               control_group_processors("two") == SIZE_MAX);
    write_text("two/sys/fs/cgroup/batch/memory.max", "5000\n");
    write_text("two/sys/fs/cgroup/batch/memory.stat", "anon 1200\nfile 3000\ninactive_anon 7\n");
    write_text("two/sys/fs/cgroup/batch/cpu.max", "250000 100000\n");
    write_text("two/sys/fs/cgroup/cpu.max", "800000 100000\n");
    assert_int_equal(control_group_room("two"), 3800);
    assert_int_equal(control_group_processors("two"), 3);
    write_text("two/sys/fs/cgroup/batch/memory.high", "max\n");
    assert_int_equal(control_group_room("two"), 3800);
    write_text("two/sys/fs/cgroup/batch/memory.high", "4000\n");
    assert_int_equal(control_group_room("two"), 2800);
    write_text("two/sys/fs/cgroup/batch/job/memory.high", "700\n");
    assert_int_equal(control_group_room("two"), 700);
}

TEST(version_1_limits_are_found_on_a_host_and_in_a_container)
{
    write_text("one/proc/self/cgroup",
               "5:cpuset:/other\n4:memory:/box/1\n3:cpu,cpuacct:/box/1\n0::/\n");
    write_text("one/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
    write_text("one/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    write_text("one/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    write_text("one/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    write_text("one/sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
    write_text("one/sys/fs/cgroup/memory/memory.stat", "rss 5\ntotal_rss 2000\ntotal_rss_huge 0\n");
    check_that(control_group_processors("one") == SIZE_MAX);
    assert_int_equal(control_group_room("one"), 7000);
    write_text("one/sys/fs/cgroup/cpu/box/1/cpu.cfs_quota_us", "50000\n");
    write_text("one/sys/fs/cgroup/cpu/box/1/cpu.cfs_period_us", "100000\n");
    write_text("one/sys/fs/cgroup/memory/box/1/memory.limit_in_bytes", "400\n");
    assert_int_equal(control_group_processors("one"), 1);
    assert_int_equal(control_group_room("one"), 400);
}

/* The threads that the explorer has once its study is done. */
static size_t count_threads(const char *prefix, const char *options)
{
    g_autofree char *command =
        g_strdup_printf("%s earmap" STUDY " --conditions intra-iso %s", prefix, options);
    g_autoptr(Pty) pty = pty_start(command, true);
    pty_expect(pty, "✓");
    g_autofree char *process = g_strdup_printf("/proc/%d", pty->pid);
    return kernel_figure(process, "status", "Threads:", 0);
}

TEST(there_is_a_worker_for_each_allowed_processor_and_no_other_thread)
{
    const size_t first = kernel_figure("/proc/self", "status", "Cpus_allowed_list:", 0);
    g_autofree char *pinned = g_strdup_printf("taskset -c %zu", first);
    assert_int_equal(count_threads(pinned, ""), 1 + 1);
    assert_int_equal(count_threads("", ""), 1 + MIN(processors_available(), POOL_MAX_THREADS));
}

/* ./bootstrap check unpacks Debian's other builds there. */
static char *blas_prefix(const char *build)
{
    g_autofree char *relative = g_strconcat("build/blas/openblas-", build, NULL);
    g_autofree char *folder = source_path(relative);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return NULL;
    return g_strdup_printf("env LD_LIBRARY_PATH='%s' OMP_NUM_THREADS=4", folder);
}

static void check_same_figures(const char *prefix)
{
    const char *command = "earmap run" STUDY " --threads 4 --format csv";
    g_autofree char *usual = shell_output("%s", command);
    g_autofree char *other = shell_output("%s %s", prefix, command);
    assert_string_equal(other, usual);
}

TEST(serial_openblas_gets_one_worker_and_the_same_figures)
{
    g_autofree char *prefix = blas_prefix("serial");
    if (!prefix)
        skip();
    check_refused(0, "using one thread", "%s earmap info --simulated", prefix);
    assert_int_equal(count_threads(prefix, "--threads 4"), 1 + 1);
    check_same_figures(prefix);
}

TEST(openmp_openblas_starts_no_threads_of_its_own)
{
    g_autofree char *prefix = blas_prefix("openmp");
    if (!prefix)
        skip();
    assert_int_equal(count_threads(prefix, "--threads 3"), 1 + 3);
    check_same_figures(prefix);
}

/* The sanitizer reserves terabytes of address space. */
#ifdef __SANITIZE_ADDRESS__
#define UNSANITIZED_CASES
#else
#define UNSANITIZED_CASES                                                                          \
    CASE(a_memory_cap_is_respected), CASE(a_limit_on_address_space_gives_a_result_or_a_refusal)

TEST(a_memory_cap_is_respected)
{
    const char *capped = "ulimit -v 2500000; OPENBLAS_NUM_THREADS=1 earmap";
    check_refused(1, "would fit", "%s run --simulated --landmarks all --threads 2", capped);
    check_refused(1, "--subjects", "%s run --simulated --subjects 350 --threads 2", capped);
    shell_do("%s run --simulated --subjects 6 --folds 2 --threads 2", capped);
}

TEST(a_limit_on_address_space_gives_a_result_or_a_refusal)
{
    write_text("me.csv", "measure,value\nx1,15\nx3,19\n");
    for (int limit_kb = 400000; limit_kb <= 900000; limit_kb += 100000) {
        g_auto(Outcome) outcome =
            shell("ulimit -v %d; timeout -s KILL %d earmap personalize --simulated --threads 8 "
                  "--anthro me.csv -o me.sofa",
                  limit_kb, patience_ms() / 1000);
        const bool is_refused = outcome.status == 1 && strstr(outcome.errors, "of memory");
        check(outcome.status == 0 || (is_refused && limit_kb < 900000),
              "under %d kB it ended with %d:\n%s", limit_kb, outcome.status, outcome.errors);
    }
}
#endif

RUN_TESTS(CASE(version_2_limits_are_the_least_of_the_ancestors),
          CASE(version_1_limits_are_found_on_a_host_and_in_a_container),
          CASE(there_is_a_worker_for_each_allowed_processor_and_no_other_thread),
          CASE(serial_openblas_gets_one_worker_and_the_same_figures),
          CASE(openmp_openblas_starts_no_threads_of_its_own), UNSANITIZED_CASES)
