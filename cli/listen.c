#include "base/stream.h"
#include "cli/figures.h"
#include "datasets/audio/clip.h"
#include "datasets/audio/render.h"
#include "datasets/csv/trial_file.h"
#include "datasets/destination.h"
#include "datasets/locate.h"
#include "experiment/model_listener.h"
#include "report/listening_report.h"
#include "report/table_formats.h"
#include "tui/keys.h"
#include "tui/listening_test.h"
#include "tui/terminal.h"
#include "tui/widgets/plot_widget.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MOST_TRIALS = 100000, MOST_FILES = 2000, LEAST_WIDTH = 46, LEAST_HEIGHT = 18 };

static const Option OPTION_TRIALS = {"trials",
                                     "N",
                                     .help = "How many sounds to play through each HRTF set",
                                     .initial = G_STRINGIFY(LISTENING_USUAL_TRIALS),
                                     .min = 1,
                                     .max = MOST_TRIALS,
                                     .is_whole = true};
static const Option OPTION_SIMULATE = {"simulate", "SOFA",
                                       .help =
                                           "A model of hearing, whose own HRTFs are in this file, "
                                           "answers in your place; it needs no sound or terminal"};
static const Option OPTION_LISTENER = {
    "listener", "NAME", .help = "The listener's name in the CSV file", .initial = "a random code"};
static const Option OPTION_SEED = {"seed",
                                   "N",
                                   .help = "Seed of the directions and their order",
                                   .initial = "a new one",
                                   .max = G_MAXINT,
                                   .is_whole = true};

/* The file that gets each trial as it is answered. */
typedef struct TrialLog {
    const char *path; /* or NULL */
    int descriptor;
    size_t written;
} TrialLog;

static bool log_open(TrialLog *log, const char *path, GError **error)
{
    if (!path)
        return true;
    if (!destination_ends_with(path, ".csv"))
        return fail(error, ERROR_USAGE,
                    "--output %s: the trials are CSV, so give a name that ends in .csv", path);
    log->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (log->descriptor < 0 && errno == EEXIST)
        return fail(error, ERROR_OUTPUT,
                    "%s exists, and trials are never replaced; give another name", path);
    if (log->descriptor < 0)
        return fail_to_write(path, errno, error);
    log->path = path;
    return true;
}

static bool log_catch_up(TrialLog *log, const Listening *listening, GError **error)
{
    if (!log->path || log->written == listening->trials->len)
        return true;
    g_autoptr(Table) table = trials_table(listening, log->written);
    g_autoptr(GString) text = g_string_new(NULL);
    table_as_csv(table, text);
    const size_t header = log->written > 0 ? strcspn(text->str, "\n") + 1 : 0;
    if (!descriptor_write(log->descriptor, text->str + header, text->len - header))
        return fail_to_write(log->path, errno, error);
    log->written = listening->trials->len;
    return true;
}

/* A test that was never begun leaves no file in the way of the next. */
static void log_close(TrialLog *log)
{
    if (log->path && log->written == 0)
        unlink(log->path);
    if (log->path)
        close(log->descriptor);
    log->path = NULL;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialLog, log_close)

static Responses *read_set(const char *path, bool is_for_model, GError **error)
{
    g_autoptr(Responses) set = locate_read_file(path, error);
    if (!set || !(is_for_model ? spectrum_check_rate(set->rate_hz, path, error)
                               : render_check_length(set, path, error)))
        return NULL;
    if (set->remark)
        remark("%s: %s", path, set->remark);
    return g_steal_pointer(&set);
}

/* The file's name; its path if another has that name; and a number too if it is given twice. */
static char *set_name(char *const *paths, size_t index)
{
    g_autofree char *name = g_path_get_basename(paths[index]);
    bool is_shared = false;
    size_t copy = 1;
    for (size_t i = 0; paths[i]; i++) {
        g_autofree char *other = g_path_get_basename(paths[i]);
        const bool is_same_path = g_str_equal(paths[i], paths[index]);
        is_shared |= !is_same_path && g_str_equal(name, other);
        copy += is_same_path && i < index;
    }
    g_autofree char *shown = text_printable(is_shared ? paths[index] : name);
    return copy > 1 ? g_strdup_printf("%s (%zu)", shown, copy) : g_steal_pointer(&shown);
}

typedef struct TestSetup {
    const Invocation *invocation;
    GPtrArray *sets;
    Listening *listening;
    TrialLog *log;
    size_t trials;
    uint64_t seed;
} TestSetup;

static bool simulate(const TestSetup *setup, const char *ears, GError **error)
{
    g_autoptr(Responses) own = read_set(ears, true, error);
    g_autoptr(ModelListener) model = own ? model_listener_new(own, ears, setup->sets, error) : NULL;
    g_autoptr(gsl_rng) random = random_new(setup->seed);
    g_autoptr(GArray) plan =
        model ? listening_plan(setup->sets, setup->trials, CLIP_ROVE_DB, random, error) : NULL;
    if (!plan)
        return false;
    for (size_t i = 0; i < plan->len; i++) {
        ListeningTrial trial = g_array_index(plan, ListeningTrial, i);
        trial.answer = model_listener_answer(model, &trial, random);
        g_array_append_val(setup->listening->trials, trial);
    }
    return log_catch_up(setup->log, setup->listening, error);
}

static void draw(const ListeningTest *test, Terminal *terminal)
{
    Canvas *canvas = terminal_canvas(terminal);
    Rect area = canvas->area, keys = rect_cut_bottom(&area, 1);
    if (canvas->area.width < LEAST_WIDTH || canvas->area.height < LEAST_HEIGHT)
        canvas_paragraph(canvas, &area, TONE_PLAIN, "Please make the window larger.");
    else
        listening_test_draw(test, canvas, area);
    canvas_print(canvas, &keys, TONE_FAINT, "%s",
                 listening_test_is_over(test)
                     ? "q quit"
                     : "arrows point  Enter go on  a play again  Esc silence  q quit");
    terminal_show(terminal, canvas);
}

static bool converse(const TestSetup *setup, Engine *engine, ListeningTest *test,
                     Terminal *terminal, GError **error)
{
    for (;;) {
        engine_acknowledge(engine);
        draw(test, terminal);
        const Event event = terminal_wait(terminal, engine_descriptor(engine), -1);
        if (event.kind == EVENT_END || (event.kind == EVENT_KEY && event.key == 'q'))
            return true;
        if (event.kind == EVENT_KEY && event.key == PRESS_ESCAPE)
            listening_test_silence(test);
        else if (event.kind == EVENT_KEY)
            listening_test_press(test, key_without_vi(event.key));
        if (!log_catch_up(setup->log, setup->listening, error))
            return false;
    }
}

static bool ask_listener(const TestSetup *setup, GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return fail(
            error, ERROR_USAGE,
            "a listening test needs a terminal: do not redirect its input or output, and over SSH "
            "use ssh -t. With --simulate, a model answers and no terminal is needed");
    g_autoptr(Engine) engine = engine_new(1, 0);
    g_autoptr(ListeningTest) test = listening_test_new(engine, setup->sets, setup->listening,
                                                       setup->trials, setup->seed, error);
    const TerminalOptions options = {.is_ascii = option_text(setup->invocation, &OPTION_ASCII)};
    g_autoptr(Terminal) terminal = test ? terminal_open(options, error) : NULL;
    const bool has_ended = terminal && converse(setup, engine, test, terminal, error);
    /* Closing the terminal ends the process, if a signal asked for that. */
    log_close(setup->log);
    return has_ended;
}

static Listening *hold_test(const Invocation *invocation, GError **error)
{
    char *const *paths = invocation->operands;
    const char *ears = option_text(invocation, &OPTION_SIMULATE);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)responses_free);
    g_autoptr(Listening) listening = listening_begin(option_text(invocation, &OPTION_LISTENER));
    g_auto(TrialLog) log = {0};
    const TestSetup setup = {
        .invocation = invocation,
        .sets = sets,
        .listening = listening,
        .log = &log,
        .trials = (size_t)option_number(invocation, &OPTION_TRIALS, LISTENING_USUAL_TRIALS),
        .seed = (uint64_t)option_number(invocation, &OPTION_SEED, g_random_int_range(0, G_MAXINT))};
    listening->is_simulated = ears;
    if (g_strv_length(invocation->operands) > LISTENING_MOST_SETS)
        return fail_null(error, ERROR_USAGE, "one test takes at most %d sets", LISTENING_MOST_SETS);
    for (size_t i = 0; paths[i]; i++) {
        Responses *set = read_set(paths[i], ears, error);
        if (!set)
            return NULL;
        g_ptr_array_add(sets, set);
        g_ptr_array_add(listening->sets, set_name(paths, i));
    }
    if (!log_open(&log, option_text(invocation, &OPTION_OUTPUT), error) ||
        !(ears ? simulate(&setup, ears, error) : ask_listener(&setup, error)))
        return NULL;
    return g_steal_pointer(&listening);
}

static bool holds_trials(const char *path)
{
    return g_regex_match_simple("\\.(csv|tsv|txt)(\\.\\w+)?$", path, G_REGEX_CASELESS | G_REGEX_RAW,
                                0);
}

static Listening *read_trials(const Invocation *invocation, GError **error)
{
    static const Option *const for_tests[] = {&OPTION_OUTPUT, &OPTION_TRIALS, &OPTION_SIMULATE,
                                              &OPTION_LISTENER, &OPTION_SEED};
    for (size_t i = 0; i < G_N_ELEMENTS(for_tests); i++) {
        if (option_text(invocation, for_tests[i]))
            return fail_null(error, ERROR_USAGE,
                             "--%s is for a new test, and %s holds the trials of an old one",
                             for_tests[i]->name, invocation->operands[0]);
    }
    return trial_files_read(invocation->operands, error);
}

static void print_plots(const GPtrArray *plots, bool is_ascii)
{
    enum { WIDTH = 79, HEIGHT = 18 };
    g_autoptr(Canvas) canvas = canvas_new(WIDTH, HEIGHT * (int)((plots->len + 1) / 2),
                                          (Display){.is_ascii = is_ascii || !g_get_charset(NULL)});
    plot_widget_draw_all(canvas, canvas->area, plots, false);
    for (int y = 0; y < canvas->area.height; y++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (int x = 0; x < WIDTH; x++) {
            if (canvas->glyphs[y * WIDTH + x].character)
                g_string_append_unichar(line, canvas->glyphs[y * WIDTH + x].character);
        }
        puts(g_strchomp(line->str));
    }
}

static void report(const Invocation *invocation, const Listening *listening)
{
    if (invocation->format == FORMAT_JSON) {
        g_autoptr(json_t) json = listening_json(listening);
        print_json(json);
        return;
    }
    if (invocation->format == FORMAT_CSV) {
        print_table(FORMAT_CSV, listening_data_table(listening));
        return;
    }
    g_autofree char *verdict = listening_verdict(listening);
    print_paragraph(invocation->format, verdict);
    print_table(invocation->format, listening_table(listening));
    g_autoptr(GPtrArray) plots = listening_plots(listening);
    if (invocation->format == FORMAT_TABLE)
        print_plots(plots, option_text(invocation, &OPTION_ASCII));
}

static bool listen_or_analyse(const Invocation *invocation, GError **error)
{
    const bool is_analysis = holds_trials(invocation->operands[0]);
    for (char *const *path = invocation->operands; *path; path++) {
        if (holds_trials(*path) != is_analysis)
            return fail(
                error, ERROR_USAGE,
                "give SOFA files for a new test, or CSV files of trials to analyse, but not both");
    }
    if (!figures_prepare(invocation, error))
        return false;
    g_autoptr(Listening) listening =
        is_analysis ? read_trials(invocation, error) : hold_test(invocation, error);
    if (!listening)
        return false;
    if (listening->trials->len == 0)
        return fail(error, ERROR_DATA, "no trial was answered, so there is nothing to report");
    report(invocation, listening);
    return !option_text(invocation, &OPTION_FIGURES) ||
           figures_write(invocation,
                         listening->is_simulated ? "Simulated listening test" : "Listening test",
                         "answers", listening_plots(listening), error);
}

const Command COMMAND_LISTEN = {
    .name = "listen",
    .summary = "Compare HRTF sets in a blind listening test",
    .operands = "SOFA... | CSV...",
    .min_operands = 1,
    .max_operands = MOST_FILES,
    .options = {&OPTION_OUTPUT, &OPTION_TRIALS, &OPTION_LISTENER, &OPTION_SIMULATE, &OPTION_SEED,
                &OPTION_ASCII, &OPTION_FORMAT, FIGURE_OPTIONS},
    .run = listen_or_analyse,
};
