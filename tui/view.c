#include "tui/view.h"

#include <string.h>

#define EACH_VIEW(X) X(STUDY) X(MANIFOLD) X(SPECTRA) X(SPARSE) X(RUNS) X(LEARN) X(YOU)

#define DECLARE(name) extern const View VIEW_##name;
EACH_VIEW(DECLARE)
#define LIST(name) &VIEW_##name,
static const View *const VIEWS[] = {EACH_VIEW(LIST)};

const View *view_at(size_t index)
{
    return index < G_N_ELEMENTS(VIEWS) ? VIEWS[index] : NULL;
}

size_t view_count(void)
{
    return G_N_ELEMENTS(VIEWS);
}

SettingList view_settings(const View *view)
{
    return view->study ? view->study->settings : view->own_settings;
}

const char *action_word(const Action *action)
{
    if (!action->keys[0])
        return action->label;
    return key_meaning(action->keys[0]) ? key_meaning(action->keys[0])->word : NULL;
}

char *action_key_names(const Action *action)
{
    if (!action->keys[0])
        return g_strconcat(":", action->label, NULL);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < ACTION_MAX_KEYS && action->keys[i]; i++) {
        g_autofree char *name = key_label(action->keys[i]);
        const bool is_arrow = action->keys[i] >= PRESS_UP && action->keys[i] <= PRESS_RIGHT;
        g_string_append_printf(names, "%s%s", i == 0 || is_arrow ? "" : " ", name);
    }
    return g_string_free(names, false);
}

int key_direction(int key)
{
    const bool is_back = key == PRESS_UP || key == PRESS_LEFT || key == PRESS_PAGE_UP ||
                         key == PRESS_BACK_TAB ||
                         (key > 0 && key < 0x80 && (g_ascii_isupper(key) || strchr("-[<,({", key)));
    return is_back ? -1 : 1;
}

size_t cycle(size_t value, size_t count, int key)
{
    return count ? (value + (key_direction(key) < 0 ? count - 1 : 1)) % count : 0;
}

void *cycle_among(const GPtrArray *items, const void *item, int key)
{
    unsigned index = 0;
    g_ptr_array_find((GPtrArray *)items, item, &index);
    return items->pdata[cycle(index, items->len, key)];
}

size_t direction_by_key(const Grid *grid, size_t direction, int key)
{
    const size_t azimuth = direction / grid->elevation_count,
                 elevation = direction % grid->elevation_count;
    if (key == PRESS_LEFT || key == PRESS_RIGHT)
        return cycle(azimuth, grid->azimuth_count, key) * grid->elevation_count + elevation;
    return direction - elevation +
           cycle(elevation, grid->elevation_count, key == PRESS_UP ? PRESS_RIGHT : PRESS_LEFT);
}
