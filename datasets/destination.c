#include "datasets/destination.h"

#include <string.h>
#include <sys/stat.h>

/* With its dot, or empty. */
static const char *ending_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

bool destination_ends_with(const char *path, const char *ending)
{
    return g_ascii_strcasecmp(ending_of(path), ending) == 0;
}

static bool fail_for_ending(const char *path, const char *known, GError **error)
{
    return fail(error, ERROR_USAGE,
                "%s has the wrong ending for this kind of file; give a name that ends in %s", path,
                known);
}

bool destination_check_json(const char *path, GError **error)
{
    static const char *const others[] = {".csv", ".tsv", ".md",   ".tex",  ".svg", ".pdf",
                                         ".png", ".wav", ".flac", ".sofa", ".mat"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (destination_ends_with(path, others[i]))
            return fail_for_ending(path, ".json", error);
    }
    return true;
}

bool destination_check(const char *path, const char *const *endings, bool (*is_ours)(const char *),
                       bool is_forced, GError **error)
{
    g_autofree char *known = g_strjoinv(" or ", (char **)endings);
    if (strcmp(path, "-") == 0)
        return fail(error, ERROR_USAGE,
                    "this file cannot go to standard output; give a name that ends in %s", known);
    bool is_suited = destination_ends_with(path, "");
    for (size_t i = 0; endings[i]; i++)
        is_suited = is_suited || destination_ends_with(path, endings[i]);
    if (!is_suited)
        return fail_for_ending(path, known, error);
    struct stat status;
    const bool is_taken = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    if (is_taken && !is_forced && !is_ours(path))
        return fail(error, ERROR_OUTPUT,
                    "cannot write %s: it would replace a file that earmap did not write; give "
                    "another name, or " NAMING("force"),
                    path);
    return true;
}
