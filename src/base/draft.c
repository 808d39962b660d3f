#include "base/draft.h"

#include "base/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* A signal handler has no other way to find the drafts, and cannot take a mutex. */
static GQueue drafts = G_QUEUE_INIT, leftovers = G_QUEUE_INIT;
static atomic_flag drafts_are_busy = ATOMIC_FLAG_INIT;

static void wait_for_drafts(void)
{
    while (atomic_flag_test_and_set(&drafts_are_busy))
        continue;
}

/* Signals are held back meanwhile, so that a handler never waits for the thread that it is on. */
static sigset_t lock_drafts(void)
{
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    wait_for_drafts();
    return previous;
}

static void unlock_drafts(const sigset_t *previous)
{
    atomic_flag_clear(&drafts_are_busy);
    pthread_sigmask(SIG_SETMASK, previous, NULL);
}

void draft_abandon_all(void)
{
    wait_for_drafts();
    for (const GList *link = drafts.head; link; link = link->next)
        unlink(link->data);
    for (const GList *link = leftovers.head; link; link = link->next) {
        const Leftover *leftover = link->data;
        leftover->remove(leftover->data);
    }
}

void leftover_add(Leftover *leftover)
{
    const sigset_t signals = lock_drafts();
    leftover->link = (GList){.data = leftover};
    g_queue_push_tail_link(&leftovers, &leftover->link);
    unlock_drafts(&signals);
}

void leftover_drop(Leftover *leftover)
{
    const sigset_t signals = lock_drafts();
    g_queue_unlink(&leftovers, &leftover->link);
    unlock_drafts(&signals);
}

/* Returns an errno, like the next. */
static int create_file(Draft *draft, int mode)
{
    g_autofree char *path = g_strconcat(draft->target, ".part-XXXXXX", NULL);
    const sigset_t signals = lock_drafts();
    draft->descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, mode);
    const int cause = draft->descriptor < 0 ? errno : 0;
    if (cause == 0) {
        draft->link.data = draft->path = g_steal_pointer(&path);
        g_queue_push_tail_link(&drafts, &draft->link);
    }
    unlock_drafts(&signals);
    return cause;
}

static int check_room(const Draft *draft, size_t bytes)
{
    struct rlimit limit;
    struct statvfs disk;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || fstatvfs(draft->descriptor, &disk) != 0)
        return errno;
    if (bytes > limit.rlim_cur)
        return EFBIG;
    /* Some file systems state no size at all. */
    const uint64_t free_bytes = (uint64_t)disk.f_bavail * disk.f_frsize;
    return disk.f_blocks > 0 && bytes > free_bytes ? ENOSPC : 0;
}

static void forget_file(Draft *draft)
{
    const sigset_t signals = lock_drafts();
    g_queue_unlink(&drafts, &draft->link);
    unlock_drafts(&signals);
    g_clear_pointer(&draft->path, g_free);
}

/* Sets the permissions that its replacement is to have. */
static bool check_target(const char *target, int *mode, GError **error)
{
    if (stream_is_named(target))
        return fail(error, ERROR_OUTPUT,
                    "cannot write %s: it is not a regular file, and this format cannot be "
                    "streamed; name a file",
                    target);
    if (!*target || g_str_has_suffix(target, "/"))
        return fail(error, ERROR_OUTPUT, "cannot write '%s': it is not a file's name", target);
    struct stat status;
    *mode = 0666;
    if (stat(target, &status) != 0)
        return errno == ENOENT || fail_to_write(target, errno, error);
    if (!S_ISREG(status.st_mode))
        return fail(error, ERROR_OUTPUT, "cannot write %s: it is not a regular file", target);
    *mode = (int)(status.st_mode & 0777);
    return access(target, W_OK) == 0 || fail_to_write(target, errno, error);
}

Draft *draft_new(const char *target, size_t bytes, GError **error)
{
    int mode = 0;
    if (!check_target(target, &mode, error))
        return NULL;
    g_autoptr(Draft) draft = g_new0(Draft, 1);
    draft->target = path_follow_links(target);
    int cause = create_file(draft, mode);
    if (cause == 0 && bytes > 0)
        cause = check_room(draft, bytes);
    if (cause == 0)
        return g_steal_pointer(&draft);
    fail_to_write(target, cause, error);
    return NULL;
}

bool draft_check(const char *target, GError **error)
{
    g_autoptr(Draft) draft = draft_new(target, 0, error);
    return draft != NULL;
}

bool draft_commit(Draft *draft, GError **error)
{
    if (fsync(draft->descriptor) != 0 || rename(draft->path, draft->target) != 0)
        return fail_to_write(draft->target, errno, error);
    forget_file(draft);
    return true;
}

void draft_free(Draft *draft)
{
    if (draft->path) {
        unlink(draft->path);
        forget_file(draft);
    }
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    g_free(draft->target);
    g_free(draft);
}
