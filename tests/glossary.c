/* The docs and the manual have the explorer's glossary. After a change to it, this program prints
 * their text: `tests/glossary markdown` is docs/glossary.md, and `tests/glossary roff` the manual's
 * section. */
#include "report/glossary.h"
#include "report/text.h"
#include "tests/support/test.h"

#include <stdio.h>

static char *as_markdown(void)
{
    GString *text = g_string_new(
        "# Glossary\n\nThe words that earmap uses. In the explorer, `?` shows those that bear on "
        "what is in view.\n\n| Term | Meaning |\n|---|---|\n");
    for (size_t i = 0; glossary_term_at(i); i++)
        g_string_append_printf(text, "| %s | %s |\n", glossary_term_at(i)->name,
                               glossary_term_at(i)->definition);
    return g_string_free(text, false);
}

static char *as_roff(void)
{
    GString *text = g_string_new(".SH GLOSSARY\n");
    for (size_t i = 0; glossary_term_at(i); i++) {
        g_string_append_printf(text, ".TP\n.B %s\n", glossary_term_at(i)->name);
        g_autoptr(GPtrArray) lines = text_wrap(glossary_term_at(i)->definition, 78);
        for (size_t j = 0; j < lines->len; j++)
            g_string_append_printf(text, "%s\n", (const char *)lines->pdata[j]);
    }
    return g_string_free(text, false);
}

TEST(the_docs_have_the_glossary)
{
    g_autofree char *path = source_path("docs/glossary.md"), *page = read_text(path),
                    *wanted = as_markdown();
    check(g_str_equal(page, wanted),
          "replace docs/glossary.md with the output of tests/glossary markdown");
}

TEST(the_manual_has_the_glossary)
{
    g_autofree char *path = source_path("man/earmap.1"), *manual = read_text(path),
                    *wanted = as_roff();
    check(strstr(manual, wanted),
          "replace the manual's GLOSSARY with the output of tests/glossary roff");
}

TEST(a_text_calls_for_the_terms_that_it_uses_in_their_order)
{
    g_autoptr(GPtrArray) terms =
        glossary_terms_in("Geodesics unfold the NOTCHES of a fold; isotopes do not.");
    static const char *const wanted[] = {"Geodesic", "Notch", "Fold"};
    assert_int_equal(terms->len, G_N_ELEMENTS(wanted));
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        assert_string_equal(((const Term *)terms->pdata[i])->name, wanted[i]);
    for (size_t i = 0; glossary_term_at(i); i++) {
        g_autoptr(GPtrArray) own = glossary_terms_in(glossary_term_at(i)->name);
        check(g_ptr_array_find(own, glossary_term_at(i), NULL), "%s", glossary_term_at(i)->name);
    }
}

int main(int count, char **arguments)
{
    if (count > 1) {
        g_autofree char *text = g_str_equal(arguments[1], "roff") ? as_roff() : as_markdown();
        return fputs(text, stdout) < 0;
    }
    const struct CMUnitTest tests[] = {
        CASE(the_docs_have_the_glossary), CASE(the_manual_has_the_glossary),
        CASE(a_text_calls_for_the_terms_that_it_uses_in_their_order)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
