/* A key has one meaning in every view. */
#include "tests/support/test.h"
#include "tui/app.h"
#include "tui/drill.h"
#include "tui/welcome.h"

static bool has_key(const Action *action, int key)
{
    for (size_t i = 0; i < ACTION_MAX_KEYS; i++) {
        if (action->keys[i] == key)
            return true;
    }
    return false;
}

static void check_action(const char *name, const Action *table, const Action *action)
{
    const KeyMeaning *meaning = key_meaning(action->keys[0]);
    for (size_t i = 0; i < ACTION_MAX_KEYS && action->keys[i]; i++) {
        g_autofree char *key = key_label(action->keys[i]);
        check(meaning && key_meaning(action->keys[i]) == meaning, "%s: %s is not a key for '%s'",
              name, key, action->help);
        check(!action->label || !meaning->word || g_str_equal(action->label, meaning->word),
              "%s: %s is called '%s', and elsewhere '%s'", name, key, action->label, meaning->word);
        for (const Action *earlier = table; earlier < action; earlier++)
            check(!has_key(earlier, action->keys[i]), "%s has %s twice", name, key);
    }
    if (action->keys[0])
        return;
    check(action->label, "%s: nothing calls '%s'", name, action->help);
    for (size_t i = 0; key_meaning_at(i); i++)
        check(g_strcmp0(key_meaning_at(i)->word, action->label) != 0, "%s: :%s has a key", name,
              action->label);
}

static void check_table(const char *name, const Action *table)
{
    for (const Action *action = table; action->help; action++)
        check_action(name, table, action);
}

/* A view may say what going back, turning a page or a number of neighbours is there, and no more.
 */
static void check_view(const View *view)
{
    check_table(view->name, view->actions);
    check(view->about, "%s does not say what it is", view->name);
    for (const Action *global = GLOBAL_ACTIONS; global->help; global++) {
        const int key = global->keys[0];
        for (const Action *own = view->actions; key && !strchr("\033[(", key) && own->help; own++)
            check(!has_key(own, key), "%s hides '%s'", view->name, global->help);
    }
}

TEST(every_table_of_keys_keeps_to_the_meanings)
{
    check_table("Anywhere", GLOBAL_ACTIONS);
    check_table("Settings", SETTINGS_ACTIONS);
    check_view(&VIEW_DRILL);
    check_view(&VIEW_WELCOME);
    for (size_t i = 0; view_at(i); i++)
        check_view(view_at(i));
}

TEST(no_key_or_word_has_two_meanings)
{
    for (size_t i = 0; key_meaning_at(i); i++) {
        const KeyMeaning *meaning = key_meaning_at(i);
        for (size_t j = 0; j < MEANING_MAX_KEYS && meaning->keys[j]; j++) {
            const int key = meaning->keys[j];
            check(key_meaning(key) == meaning && key_without_vi(key) == key &&
                      (key < '1' || key > '9'),
                  "%s", meaning->meaning);
        }
        for (size_t j = 0; meaning->word && j < i; j++)
            check(g_strcmp0(key_meaning_at(j)->word, meaning->word) != 0, "%s", meaning->word);
    }
}

RUN_TESTS(CASE(every_table_of_keys_keeps_to_the_meanings), CASE(no_key_or_word_has_two_meanings))
