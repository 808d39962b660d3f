/* A path is reduced to words and numbers, without those that tell of the recording: dates, rates,
 * takes. It then points to a row by the row's name, by a number with a subject's label (pp2, nh2,
 * P0002), or by a bare number that serves the other files as a subject's too. */
#include "datasets/sofa/row_claims.h"

#include <string.h>

/* ARI's table adds this to the numbers in its files' names. */
enum { ARI_OFFSET = 3000 };

enum { MOST_TAKES = 3 };

// clang-format off
#define RATE /* 44100, 48kHz, 44.1k */ \
    "(?<![0-9])(?:(?:32|48|96|192)000|44100|88200|176400)(?![0-9])(?:[ _-]?hz)?|" \
    "[0-9]+(?:[.,p][0-9]+)?[ _-]?khz|" \
    "(?<![0-9])(?:32|44(?:[._,p]1)?|48|88(?:[._,p]2)?|96|192)k1?(?![a-z])"
#define YEAR "(?:19|20)[0-9]{2}"
#define DAY "[0-3]?[0-9]"
#define MONTH "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
#define TIME "[t _-][0-2][0-9][-:.h][0-5][0-9](?:[-:.m][0-5][0-9])?(?![0-9])|[t_-][0-9]{6}|t[0-9]{4}"
#define DATE /* 2024-03-07, 20240307, 7.3.2024, 24-03-07, 2024-03, 07mar2024; then perhaps a time */ \
    "(?<![0-9])(?:" YEAR "([-_./])[01]?[0-9]\\g{-1}" DAY "|" YEAR "[01][0-9][0-3][0-9]|" \
    DAY "([-_.])" DAY "\\g{-1}" YEAR "|[0-9]{2}([-.])[0-9]{2}\\g{-1}[0-9]{2}|" \
    YEAR "-[01][0-9]|" DAY "-?" MONTH "[a-z]*-?" YEAR ")(?![0-9])(?:" TIME ")?"
#define QUANTITY /* 5deg, 24bit, 1.5m */ \
    "(?:[0-9]+(?:[.,][0-9]+)?(?:hz|deg|bits?|taps?|smp|samples|ms|cm|mm|db)|[0-9]+[.,][0-9]+m)" \
    "(?![a-z0-9])"
#define TAKE /* v2, take_3, (1) */ \
    "(?<![a-z])(?:v|ver|version|take|rep|run|session|trial|day|batch|part|mic|rec|repeat|r)[ _-]?[0-9]+" \
    "(?:\\.[0-9]+)*|\\([0-9]+\\)"
#define PLAIN_WORDS \
    "(?<![a-z])(?:mesh2hrtf|hrtfs?|hrirs?|dtfs?|sofa|measured|simulated|copy|final)(?![a-z])"
#define LABELLED /* pp2, subject_003, P0001 */ \
    "(?<![a-z])(?:(?:pp|nh|irc|id|sub|subj|subject|listener|participant|person)[ _-]?|" \
    "[ps](?=[0-9]{3}))([0-9]+)"
// clang-format on

static const char NO_ROW[] = "the table of body measurements has no row for it";
static const char TWO_ROWS[] = "the table of body measurements has two rows for it";
static const char UNCLEAR[] = "its name does not show which row of the table is its own; name it "
                              "subject_N, or give it the name of its row";

static char *folded(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1), *lower = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_ALL_COMPOSE);
}

static char *without(const GRegex *pattern, const char *text)
{
    char *rest = g_regex_replace_literal(pattern, text, -1, 0, " ", 0, NULL);
    return rest ? rest : g_strdup(text);
}

/* Such as " p 1 raw " for p0001_raw: each word and number between spaces, with no leading zeros. */
static char *words_of(const char *text)
{
    GString *words = g_string_new(" ");
    while (*text) {
        size_t length = strspn(text, G_CSET_DIGITS);
        for (; length > 1 && *text == '0'; length--)
            text++;
        while (!g_ascii_isdigit(*text) &&
               (g_ascii_isalpha(text[length]) || (guchar)text[length] > 127))
            length++;
        if (length > 0)
            g_string_append_c(g_string_append_len(words, text, (gssize)length), ' ');
        text += MAX(length, 1);
    }
    return g_string_free(words, false);
}

char *path_without_method(const char *path)
{
    g_autofree char *text = folded(path);
    GString *rest = g_string_new(text);
    const bool has_method =
        g_string_replace(rest, "measured", " ", 0) + g_string_replace(rest, "simulated", " ", 0) >
        0;
    return g_string_free(rest, !has_method || !g_regex_match_simple(LABELLED, text, 0, 0));
}

bool paths_differ_by_rate(const char *first, const char *second)
{
    g_autoptr(GRegex) rate = g_regex_new(RATE, 0, 0, NULL);
    g_autofree char *first_text = folded(first), *second_text = folded(second);
    g_autofree char *first_rest = without(rate, first_text),
                    *second_rest = without(rate, second_text);
    return strcmp(first_rest, second_rest) == 0;
}

typedef enum { BY_NOTHING, BY_WHOLE_NAME, BY_LABEL, BY_PART_OF_NAME, BY_BARE_NUMBER } Evidence;

/* What one path says. */
typedef struct Clue {
    char *words;
    Evidence evidence;
    RowClaim claim;
    char *key;     /* the name or number that points to the row, between spaces */
    char *pattern; /* the words, with a mark in place of the key and of each number */
} Clue;

static void clue_clear(void *data)
{
    const Clue *clue = data;
    g_free(clue->words);
    g_free(clue->key);
    g_free(clue->pattern);
}

typedef struct RowSearch {
    const GArray *table;
    GPtrArray *names; /* the words of each row's name, or NULL for a number */
    GRegex *noise, *labelled;
    GArray *clues;
} RowSearch;

static void set_clue(Clue *clue, Evidence evidence, const char *key, RowClaim claim)
{
    GString *pattern = g_string_new(clue->words);
    g_string_replace(pattern, key, " # ", 0);
    g_strdelimit(pattern->str, G_CSET_DIGITS, '#');
    while (g_string_replace(pattern, "##", "#", 0) > 0)
        continue;
    clue->evidence = evidence;
    clue->claim = claim;
    clue->key = g_strdup(key);
    clue->pattern = g_string_free(pattern, false);
}

static RowClaim row_numbered(const GArray *table, guint64 number)
{
    bool is_ari = true;
    for (size_t i = 0; i < table->len; i++)
        is_ari &= g_array_index(table, MeasuredSubject, i).id > ARI_OFFSET;
    if (is_ari && number < ARI_OFFSET)
        number += ARI_OFFSET;
    RowClaim claim = {.doubt = NO_ROW};
    for (size_t i = 0; i < table->len; i++) {
        const MeasuredSubject *row = &g_array_index(table, MeasuredSubject, i);
        if (row->id < 0 || (guint64)row->id != number)
            continue;
        if (claim.row)
            return (RowClaim){.doubt = TWO_ROWS};
        claim = (RowClaim){.row = row};
    }
    return claim;
}

/* The row whose name is all of `words`, or else part of them. anna_b wins over the anna
 * within it. */
static bool find_by_name(const RowSearch *search, const char *words, Evidence evidence, Clue *clue)
{
    const char *best = NULL;
    RowClaim claim = {0};
    for (size_t i = 0; i < search->names->len; i++) {
        const char *name = search->names->pdata[i];
        if (!name || (evidence == BY_WHOLE_NAME ? strcmp(words, name) != 0 : !strstr(words, name)))
            continue;
        if (best && strcmp(best, name) == 0) {
            claim = (RowClaim){.doubt = TWO_ROWS};
        } else if (!best || strstr(name, best)) {
            best = name;
            claim = (RowClaim){.row = &g_array_index(search->table, MeasuredSubject, i),
                               .is_exact = evidence == BY_WHOLE_NAME};
        } else if (!strstr(best, name)) {
            claim = (RowClaim){.doubt = UNCLEAR};
            break;
        }
    }
    if (best)
        set_clue(clue, evidence, best, claim);
    return best != NULL;
}

/* `numbers` are the path's candidates, which must agree. */
static bool find_by_number(const RowSearch *search, const GArray *numbers, Evidence evidence,
                           Clue *clue)
{
    if (numbers->len == 0)
        return false;
    const guint64 number = g_array_index(numbers, guint64, 0);
    RowClaim claim = row_numbered(search->table, number);
    for (size_t i = 1; i < numbers->len; i++) {
        if (g_array_index(numbers, guint64, i) != number)
            claim = (RowClaim){.doubt = UNCLEAR};
    }
    g_autofree char *key = g_strdup_printf(" %" G_GUINT64_FORMAT " ", number);
    set_clue(clue, evidence, key, claim);
    return true;
}

static bool find_by_label(const RowSearch *search, const char *text, Clue *clue)
{
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(guint64));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(search->labelled, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        const guint64 number = g_ascii_strtoull(digits, NULL, 10);
        g_array_append_val(numbers, number);
    }
    return find_by_number(search, numbers, BY_LABEL, clue);
}

static Clue clue_in(const RowSearch *search, const char *path)
{
    g_autofree char *text = folded(path), *rest = without(search->noise, text);
    const char *slash = strrchr(text, '/');
    g_autofree char *path_words = words_of(text), *name_words = words_of(slash ? slash : text);
    Clue clue = {.words = words_of(rest), .claim = {.doubt = NO_ROW}};
    if (!find_by_name(search, path_words, BY_WHOLE_NAME, &clue) &&
        !find_by_name(search, name_words, BY_WHOLE_NAME, &clue) &&
        !find_by_name(search, clue.words, BY_PART_OF_NAME, &clue))
        find_by_label(search, rest, &clue);
    /* A row that is named pp2 is as good as one that is numbered 2. */
    g_autofree char *row_name = folded(clue.claim.row ? clue.claim.row->name : "");
    if (clue.evidence == BY_PART_OF_NAME && g_regex_match(search->labelled, row_name, 0, NULL))
        clue.evidence = BY_LABEL;
    return clue;
}

static Clue *clue_at(const RowSearch *search, size_t index)
{
    return &g_array_index(search->clues, Clue, index);
}

/* A number that every file has after the same word, such as a year or a rig's, is no subject's. */
static bool is_in_every_path(const RowSearch *search, const char *before, const char *number)
{
    g_autofree char *phrase = g_strdup_printf("%s%s %s ", *before ? " " : "", before, number);
    for (size_t i = 0; i < search->clues->len; i++) {
        const char *words = clue_at(search, i)->words;
        if (*before ? !strstr(words, phrase) : !g_str_has_prefix(words, phrase))
            return false;
    }
    return search->clues->len > 1;
}

static void find_by_bare_number(const RowSearch *search, Clue *clue)
{
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(guint64)),
                      all = g_array_new(false, false, sizeof(guint64));
    g_auto(GStrv) words = g_strsplit(clue->words, " ", -1);
    for (size_t i = 1; words[i]; i++) {
        if (!g_ascii_isdigit(*words[i]))
            continue;
        const guint64 number = g_ascii_strtoull(words[i], NULL, 10);
        g_array_append_val(all, number);
        if (!is_in_every_path(search, words[i - 1], words[i]))
            g_array_append_val(own, number);
    }
    find_by_number(search, own->len > 0 ? own : all, BY_BARE_NUMBER, clue);
}

/* As in 01_anna, 02_bob and 03_carl. */
static bool is_each_numbered_apart(const RowSearch *search)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < search->clues->len; i++) {
        const Clue *clue = clue_at(search, i);
        if (clue->evidence != BY_BARE_NUMBER || !g_hash_table_add(seen, clue->key) ||
            !g_hash_table_add(seen, clue->pattern))
            return false;
    }
    return search->clues->len > 2;
}

static bool has_other_words(const Clue *clue)
{
    return strspn(clue->pattern, " #") < strlen(clue->pattern);
}

/* A bare number or part of a name counts if the path has nothing else, or if other files of the
 * same pattern have others in its place. Among labelled files, a bare number is more like
 * a take. */
static bool is_borne_out(const RowSearch *search, const Clue *clue)
{
    if (!has_other_words(clue))
        return true;
    bool has_fellow = false;
    size_t alike = 0;
    for (size_t i = 0; i < search->clues->len; i++) {
        const Clue *other = clue_at(search, i);
        if (clue->evidence == BY_BARE_NUMBER && other->evidence == BY_LABEL)
            return false;
        const bool is_alike = other->key && strcmp(other->pattern, clue->pattern) == 0;
        has_fellow |= is_alike && strcmp(other->key, clue->key) != 0;
        alike += is_alike;
    }
    /* A few among many others, as anna_1 and anna_2 may be, are more like one person's takes. */
    return has_fellow && (clue->evidence != BY_BARE_NUMBER || alike > MOST_TAKES ||
                          2 * alike > search->clues->len);
}

/* From 1: the first clue with this one's pattern. */
static size_t series_of(const RowSearch *search, const Clue *clue)
{
    if (clue->evidence != BY_BARE_NUMBER || !has_other_words(clue))
        return 0;
    size_t first = 0;
    while (g_strcmp0(clue_at(search, first)->pattern, clue->pattern) != 0)
        first++;
    return first + 1;
}

static GPtrArray *names_in(const GArray *table)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < table->len; i++) {
        const MeasuredSubject *row = &g_array_index(table, MeasuredSubject, i);
        g_autofree char *name = folded(row->name);
        if (g_str_has_suffix(name, ".sofa"))
            name[strlen(name) - strlen(".sofa")] = '\0';
        g_autofree char *words = words_of(name);
        g_ptr_array_add(names, row->id < 0 && strlen(words) > 1 ? g_steal_pointer(&words) : NULL);
    }
    return names;
}

RowClaim *row_claims_new(const GPtrArray *paths, const GArray *table)
{
    g_autoptr(GRegex) noise = g_regex_new(DATE "|" RATE "|" QUANTITY "|" TAKE "|" PLAIN_WORDS, 0, 0,
                                          NULL),
                      labelled = g_regex_new(LABELLED, 0, 0, NULL);
    g_autoptr(GPtrArray) names = names_in(table);
    g_autoptr(GArray) clues = g_array_new(false, false, sizeof(Clue));
    g_array_set_clear_func(clues, clue_clear);
    const RowSearch search = {
        .table = table, .names = names, .noise = noise, .labelled = labelled, .clues = clues};
    for (size_t i = 0; i < paths->len; i++) {
        const Clue clue = clue_in(&search, paths->pdata[i]);
        g_array_append_val(clues, clue);
    }
    for (size_t i = 0; i < paths->len; i++) {
        if (clue_at(&search, i)->evidence == BY_NOTHING)
            find_by_bare_number(&search, clue_at(&search, i));
    }
    const bool are_numbered_apart = is_each_numbered_apart(&search);
    RowClaim *claims = g_new(RowClaim, paths->len);
    for (size_t i = 0; i < paths->len; i++) {
        const Clue *clue = clue_at(&search, i);
        const bool is_weak = clue->evidence == BY_PART_OF_NAME || clue->evidence == BY_BARE_NUMBER;
        claims[i] = clue->claim;
        claims[i].series = series_of(&search, clue);
        if (clue->key && clue->claim.row && is_weak && !are_numbered_apart &&
            !is_borne_out(&search, clue))
            claims[i] = (RowClaim){.doubt = UNCLEAR};
    }
    return claims;
}
