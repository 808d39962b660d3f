#include "tui/widgets/path_completion.h"

#include <stdbool.h>
#include <string.h>

char *path_expand(const char *typed)
{
    if (g_str_equal(typed, "~") || g_str_has_prefix(typed, "~/"))
        return g_strconcat(g_get_home_dir(), typed + 1, NULL);
    return g_strdup(typed);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* A name that is not UTF-8 cannot be typed or edited, so it is not offered. */
static GPtrArray *names_beginning(const char *folder, const char *start)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, start) || (*name == '.' && !*start) ||
            !g_utf8_validate(name, -1, NULL))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        g_ptr_array_add(names, g_strconcat(name, is_folder ? "/" : "", NULL));
    }
    return names;
}

void text_complete(GString *typed, size_t start, GPtrArray *names)
{
    if (names->len == 0)
        return;
    /* In order, all agree as far as the first and the last do. */
    g_ptr_array_sort(names, by_name);
    const char *first = names->pdata[0], *last = names->pdata[names->len - 1], *end = first;
    while (*end && g_utf8_get_char(end) == g_utf8_get_char(last + (end - first)))
        end = g_utf8_next_char(end);
    g_string_truncate(typed, start);
    g_string_append_len(typed, first, end - first);
}

GPtrArray *path_complete(GString *typed)
{
    if (g_str_equal(typed->str, "~"))
        g_string_append_c(typed, '/');
    const char *slash = strrchr(typed->str, '/');
    const size_t folder_length = slash ? (size_t)(slash + 1 - typed->str) : 0;
    g_autofree char *typed_folder = g_strndup(typed->str, folder_length);
    g_autofree char *folder = path_expand(slash ? typed_folder : ".");
    GPtrArray *names = names_beginning(folder, typed->str + folder_length);
    text_complete(typed, folder_length, names);
    return names;
}
