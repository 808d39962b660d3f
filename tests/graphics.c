/* Plots in pixels: the two encodings, the pace on a slow line, and the real program on a terminal
 * that this test plays. */
#include "tests/support/pty.h"
#include "tui/graphics/abilities.h"
#include "tui/graphics/bitmap.h"
#include "tui/graphics/pacer.h"
#include "tui/graphics/strips.h"

#define SMALL "earmap --simulated --subjects 4 --folds 2 --conditions ridge --landmarks 16"
#define SIXEL_START "\033P0;1q"
#define KITTY_START "\033_Ga=T"

enum { WIDTH = 301, HEIGHT = 29, PIXELS = WIDTH * HEIGHT, BACKGROUND = 0x202020, UNSET = 1 << 24 };

/* Runs of random colours, many more than 16 of them, on the background. */
static Bitmap *random_bitmap(uint32_t *pixels, int most_colours)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    uint32_t rgb = 0;
    for (int i = 0; i < PIXELS; i++) {
        if (i % WIDTH < 250 || g_rand_int_range(random, 0, 9) == 0)
            rgb = g_rand_boolean(random) ? BACKGROUND : (g_rand_int(random) & 0xc0c0c0) | 0x3f;
        pixels[i] = i == 1000 ? 0xffff00 : rgb;
    }
    memcpy(cairo_image_surface_get_data(image), pixels, PIXELS * sizeof *pixels);
    return bitmap_new(image, BACKGROUND, false, most_colours);
}

/* From the VT340's manual. Returns the highest colour register. */
static long decode_sixel(char *text, uint32_t *pixels)
{
    check_that(g_str_has_prefix(text, SIXEL_START "\"1;1;301;29") &&
               g_str_has_suffix(text, "\033\\"));
    uint32_t registers[256] = {0};
    long colour = 0, highest = 0, x = 0, y = 0;
    for (text = strchr(text, '#'); *text != '\033';) {
        const long repeats = *text == '!' ? strtol(text + 1, &text, 10) : 1;
        const char code = *text++;
        if (code == '#') {
            colour = strtol(text, &text, 10);
            highest = MAX(highest, colour);
            for (int i = 0; *text == ';'; i++) {
                const uint32_t level = (uint32_t)(strtol(text + 1, &text, 10) * 255 + 50) / 100;
                registers[colour] = i == 0 ? 0 : registers[colour] << 8 | level;
            }
        } else if (code == '$' || code == '-') {
            x = 0;
            y += code == '-' ? 6 : 0;
        }
        for (long i = 0; code >= '?' && i < 6 * repeats; i++, x += i % 6 == 0) {
            if ((code - '?') >> i % 6 & 1) {
                check_that(x < WIDTH && y + i % 6 < HEIGHT);
                pixels[(y + i % 6) * WIDTH + x] = registers[colour];
            }
        }
    }
    return highest;
}

static int colour_distance(uint32_t a, uint32_t b)
{
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8)
        most = MAX(most, abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)));
    return most;
}

TEST(sixels_give_the_image_back_and_keep_to_the_terminal_s_colours)
{
    for (int most = 16; most <= 256; most *= 16) {
        uint32_t drawn[PIXELS], seen[PIXELS];
        g_autoptr(Bitmap) bitmap = random_bitmap(drawn, most);
        g_autoptr(GString) out = g_string_new(NULL);
        bitmap_append_sixel(bitmap, (Rect){0, 0, WIDTH, HEIGHT}, out);
        for (int i = 0; i < PIXELS; i++)
            seen[i] = UNSET;
        check_that(decode_sixel(out->str, seen) < most);
        for (int i = 0; i < PIXELS; i++) {
            if (drawn[i] == BACKGROUND)
                assert_int_equal(seen[i], UNSET);
            else if (most == 256)
                check_between(colour_distance(seen[i], drawn[i]), 0, 2);
        }
    }
}

TEST(kitty_s_chunks_give_the_image_back)
{
    uint32_t drawn[PIXELS];
    g_autoptr(Bitmap) bitmap = random_bitmap(drawn, 256);
    g_autoptr(GString) out = g_string_new(NULL), payload = g_string_new(NULL);
    bitmap_append_kitty(bitmap, (Rect){0, 0, WIDTH, HEIGHT}, 7, 30, out);
    check_contains(out->str, "f=100,q=2,C=1,i=7,c=30,r=1,m=1;");
    g_auto(GStrv) chunks = g_strsplit(out->str, "\033\\", 0);
    for (char **chunk = chunks; chunk[1]; chunk++) {
        check_contains(*chunk, chunk[2] ? "m=1;" : "m=0;");
        check_that(strlen(strchr(*chunk, ';') + 1) <= 4096);
        g_string_append(payload, strchr(*chunk, ';') + 1);
    }
    size_t size = 0;
    g_autofree guchar *png = g_base64_decode(payload->str, &size);
    check_that(g_file_set_contents("strip.png", (const char *)png, (ssize_t)size, NULL));
    cairo_surface_t *image = cairo_image_surface_create_from_png("strip.png");
    assert_int_equal(cairo_image_surface_get_width(image) * cairo_image_surface_get_height(image),
                     PIXELS);
    const uint32_t *seen = (const void *)cairo_image_surface_get_data(image);
    for (int i = 0; i < PIXELS; i++)
        assert_int_equal(seen[i], drawn[i] == BACKGROUND ? 0 : drawn[i] | 0xff000000);
    cairo_surface_destroy(image);
}

static size_t append_piece(Strips *strips, GString *out)
{
    strips_append(strips, PACER_PIECE_BYTES, g_string_truncate(out, 0));
    check_between(out->len, 0, 1.5 * PACER_PIECE_BYTES);
    return out->len;
}

/* The worst case: it fills a large window, and neighbours differ in colour. */
TEST(a_cloud_of_70000_points_takes_under_150_kb)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Plot) plot = plot_new(g_strdup(""), "x", "y");
    plot_set_scale(plot, "noise", 0, 1);
    const Series *dots = plot_add(plot, NULL, MARK_DOTS, 0);
    for (int i = 0; i < 70000; i++)
        series_add(dots, g_rand_double(random), g_rand_double(random), g_rand_double(random));
    g_autoptr(Canvas) canvas = canvas_new(138, 44, (Display){false, 256});
    canvas->pictures = g_array_new(false, false, sizeof(Picture));
    canvas_add_picture(canvas, canvas->area, plot, false);
    for (GraphicsMode protocol = GRAPHICS_SIXEL; protocol <= GRAPHICS_KITTY; protocol++) {
        Strips *strips = strips_new((PixelFormat){protocol, 10, 20, 256, BACKGROUND, false});
        g_autoptr(GString) out = g_string_new(NULL);
        size_t total = 0;
        strips_follow(strips, canvas, out);
        while (strips_draw_next(strips) || !strips_are_sent(strips))
            total += append_piece(strips, out);
        check_between(total, 20000, 150000);
        strips_free(strips, out);
    }
}

typedef struct Line {
    double bytes_per_us;
    int64_t round_trip_us, frame_us; /* a terminal may answer only between its frames */
} Line;

/* Sends 150 kB. Returns how long that takes, and sets the longest that a key would have waited. */
static int64_t send_picture(Pacer *pacer, int64_t start_us, Line line, int64_t *longest_us)
{
    int64_t answers_us[1000], free_us = 0, now_us = start_us;
    size_t asked = 0, answered = 0;
    *longest_us = 0;
    for (size_t sent = 0; sent < 150000 || answered < asked; now_us += 100) {
        for (; answered < asked && answers_us[answered] <= now_us; answered++)
            pacer_take_answer(pacer, now_us);
        if (sent >= 150000 || pacer_wait_us(pacer, now_us) > 0)
            continue;
        const size_t bytes = pacer_wants_probe(pacer) ? 0 : PACER_PIECE_BYTES;
        check_that(pacer_send(pacer, bytes, now_us));
        sent += bytes;
        free_us = MAX(free_us, now_us) + (int64_t)((double)bytes / line.bytes_per_us);
        *longest_us = MAX(*longest_us, free_us - now_us);
        answers_us[asked++] = (free_us / line.frame_us + 1) * line.frame_us + line.round_trip_us;
    }
    return now_us - start_us;
}

static int64_t send_first_picture(Line line, int64_t *longest_us)
{
    Pacer pacer = pacer_new();
    return send_picture(&pacer, 0, line, longest_us);
}

TEST(a_slow_line_is_kept_busy_but_never_holds_up_a_key)
{
    int64_t longest_us = 0;
    for (int64_t round_trip_us = 0; round_trip_us <= 120000; round_trip_us += 30000) {
        /* 150 kB take 1.2 s at 1 Mbit/s. */
        check_between(send_first_picture((Line){0.125, round_trip_us, 1}, &longest_us), 1.2e6,
                      2.2e6);
        check_between(longest_us, 10000, 30000);
        check_between(send_first_picture((Line){12.5, round_trip_us, 1}, &longest_us), 0,
                      150000 + 4 * round_trip_us);
    }
    check_between(send_first_picture((Line){12.5, 1000, 1}, &longest_us), 0, 100000);
    check_between(send_first_picture((Line){100, 100, 40000}, &longest_us), 0, 400000);
}

TEST(a_fast_line_that_turns_slow_holds_up_no_key)
{
    for (int64_t round_trip_us = 0; round_trip_us <= 2000; round_trip_us += 500) {
        Pacer pacer = pacer_new();
        int64_t longest_us = 0;
        send_picture(&pacer, 0, (Line){100, round_trip_us, 1}, &longest_us);
        send_picture(&pacer, G_USEC_PER_SEC, (Line){0.125, round_trip_us, 1}, &longest_us);
        check_between(longest_us, 10000, 40000);
    }
}

TEST(answers_are_understood)
{
    Abilities found = {0};
    const char *const answers[] = {
        "[6;17;8t", "]11;rgb:ffff/8/00\a", "[?1;0;16S", "[>41;379;0c", "[", "]11;rgb:/"};
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
        check_that(!abilities_take_answer(&found, answers[i]));
    check_that(abilities_take_answer(&found, "[?4;6c") && !found.has_sixel &&
               !found.is_multiplexer);
    check_that(abilities_take_answer(&found, "[?63;1;2;4;6c") && found.has_sixel);
    check_that(found.cell_width == 8 && found.cell_height == 17 && found.sixel_colours == 16);
    assert_int_equal(found.background, 0xff8800);
}

/* What is sent for a canvas with a dot at some height, and maybe a word over the picture. */
static char *bytes_for(Strips *strips, double height, bool is_covered)
{
    g_autoptr(Plot) plot = plot_new(g_strdup("Dot"), "x", "y");
    plot->x.max = plot->y.max = 1;
    series_add(plot_add(plot, NULL, MARK_SYMBOLS, 0), 0.5, height, 0);
    g_autoptr(Canvas) canvas = canvas_new(40, 20, (Display){false, 256});
    canvas->pictures = g_array_new(false, false, sizeof(Picture));
    canvas_add_picture(canvas, canvas->area, plot, false);
    if (is_covered)
        canvas_write(canvas, &(Rect){0, 4, 40, 1}, (Style){0}, "word");
    GString *out = g_string_new(NULL);
    strips_follow(strips, canvas, out);
    while (strips_draw_next(strips) || !strips_are_sent(strips))
        strips_append(strips, SIZE_MAX / 2, out);
    return g_string_free(out, false);
}

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(only_what_changed_is_sent_and_text_erases_what_it_covers)
{
    Strips *strips = strips_new((PixelFormat){GRAPHICS_KITTY, 8, 16, 256, BACKGROUND, false});
    g_autofree char *first = bytes_for(strips, 0.1, false), *again = bytes_for(strips, 0.1, false),
                    *moved = bytes_for(strips, 0.9, false), *covered = bytes_for(strips, 0.9, true);
    assert_int_equal(count_in(first, KITTY_START), 20);
    assert_string_equal(again, "");
    check_between(count_in(moved, KITTY_START), 2, 4);
    check(
        g_regex_match_simple("^\033_Ga=d[^\033]*\033.\033.5;5H\033_Ga=T[^;]*c=36,", covered, 0, 0),
        "%s", covered);
    g_autoptr(GString) out = g_string_new(NULL);
    strips_free(strips, out);
    assert_int_equal(count_in(out->str, "a=d"), 20);
}

typedef struct Played {
    Pty *pty;
    const char *kind, *attributes; /* its answers to the secondary and primary question */
    bool has_kitty;
    size_t heard; /* of the output */
} Played;

static void answer_questions(Played *played)
{
    const char *const answers[][2] = {
        {"\033[16t", "\033[6;16;8t"},
        {"\033[>c", played->kind},
        {"\033[c", played->attributes},
        {"\033]11;?", "\033]11;rgb:0/0/0\033\\"},
        {"\033_Gi=31", played->has_kitty ? "\033_Gi=31;OK\033\\" : ""}};
    const GString *output = played->pty->output;
    for (; played->heard < output->len; played->heard++) {
        const char *rest = output->str + played->heard;
        for (size_t i = 0; *rest == '\033' && i < G_N_ELEMENTS(answers); i++) {
            if (strncmp(rest, answers[i][0], strlen(answers[i][0])) == 0)
                pty_send(played->pty, answers[i][1]);
            else if (g_str_has_prefix(answers[i][0], rest))
                return; /* the rest of it is still to come */
        }
    }
}

/* Answers until the output from `start` on has the text, and then until it rests. */
static void play_until(Played *played, size_t start, const char *text)
{
    const int64_t end_us = g_get_monotonic_time() + (int64_t)patience_ms() * 1000;
    while (pty_read(played->pty, 5) > 0 || !strstr(played->pty->output->str + start, text)) {
        check(g_get_monotonic_time() < end_us, "no '%s'", text);
        answer_questions(played);
    }
}

/* Every image that kitty has been given has been deleted since. */
static void check_all_deleted(const char *output)
{
    for (const char *image = output; (image = strstr(image, KITTY_START)); image++) {
        g_autofree char *deletion =
            g_strdup_printf("a=d,d=I,q=2,i=%ld\033", strtol(strstr(image, ",i=") + 3, NULL, 10));
        check(strstr(image, deletion) || strstr(image, "a=d,d=A"), "no %s", deletion);
    }
}

TEST(kitty_s_pictures_are_gone_after_a_dialog_a_resize_and_the_end)
{
    g_autoptr(Pty) pty = pty_start(SMALL, true);
    Played kitty = {pty, "\033[>1;4000;26c", "\033[?62;c", true, 0};
    play_until(&kitty, 0, "finished");
    pty_send(pty, "2");
    play_until(&kitty, pty->output->len, KITTY_START);
    pty_send(pty, "?");
    play_until(&kitty, 0, "This view");
    check_all_deleted(pty->output->str);
    pty_send(pty, "\033");
    play_until(&kitty, pty->output->len, KITTY_START);
    pty_resize(pty, 100, 30);
    play_until(&kitty, pty->output->len, "\033[16t");
    play_until(&kitty, (size_t)(g_strrstr(pty->output->str, "\033[16t") - pty->output->str),
               KITTY_START);
    pty_send(pty, "q");
    play_until(&kitty, 0, "\033[?1049l");
    check_all_deleted(pty->output->str);
    assert_int_equal(pty_await_exit(pty), 0);
    check_that(!strstr(pty->output->str, SIXEL_START));
}

TEST(a_silent_terminal_gets_text_and_its_late_answer_is_no_keys)
{
    g_autoptr(Pty) pty = pty_start(SMALL, true);
    pty_send(pty, "2");
    pty_expect(pty, "⣿");
    /* As keys, these would open the help and change the view. */
    pty_send(pty, "\033[6;16;8t\033[?6");
    pty_read(pty, 100);
    pty_send(pty, "3;4;5c");
    Played xterm = {pty, "\033[>41;379;0c", "\033[?63;4;5c", false,
                    (size_t)(strstr(pty->output->str, "⣿") - pty->output->str)};
    play_until(&xterm, 0, SIXEL_START);
    check_that(!strstr(pty->output->str, "This view") && !strstr(pty->output->str, "[5 Runs]"));
}

TEST(an_answer_that_is_split_after_its_escape_is_no_keys)
{
    g_autoptr(Pty) pty = pty_start("earmap learn", true);
    Played xterm = {pty, "\033[>41;379;0c", "\033[?63;4;5c", false, 0};
    play_until(&xterm, 0, SIXEL_START);
    const size_t start = pty->output->len;
    pty_send(pty, "\f");
    while (!strstr(pty->output->str + start, QUESTION_LAST))
        check_that(pty_read(pty, patience_ms()) > 0);
    pty_send(pty, "\033");
    g_usleep(100000);
    pty_send(pty, "[6;16;8t]");
    /* As keys, the [ would turn the page back, and the ] only return to the first. */
    play_until(&xterm, start, "K = 10 gives");
}

/* A caption that grows pushes the legend up, and curses would scroll the picture along with it. */
TEST(no_picture_is_scrolled)
{
    g_autoptr(Pty) pty = pty_start("earmap learn --shape clusters --method mds", true);
    Played xterm = {pty, "\033[>41;379;0c", "\033[?63;4;5c", false, 0};
    play_until(&xterm, 0, "narrowest");
    pty_send(pty, ":shape swiss-roll\r");
    play_until(&xterm, 0, "true length");
    for (int i = 0; i < 3; i++) {
        pty_send(pty, i == 0 ? "T\r" : "]");
        play_until(&xterm, pty->output->len, SIXEL_START);
    }
    check_that(
        !g_regex_match_simple("\033\\[(?!1;24)\\d+;\\d+r", pty->output->str, G_REGEX_RAW, 0));
}

TEST(a_multiplexer_gets_text_and_text_asks_nothing)
{
    g_autoptr(Pty) pty = pty_start(SMALL " --graphics sixel", true);
    Played tmux = {pty, "\033[>84;0;0c", "\033[?1;2;4c", false, 0};
    play_until(&tmux, 0, "finished");
    pty_send(pty, "2");
    play_until(&tmux, 0, "⣿");
    check_that(!strstr(pty->output->str, "\033P") && !strstr(pty->output->str, "\033_"));
    g_autoptr(Pty) plain = pty_start(SMALL " --graphics text", true);
    pty_expect(plain, "finished");
    check_that(!strstr(plain->output->str, "\033[c"));
}

RUN_TESTS(CASE(sixels_give_the_image_back_and_keep_to_the_terminal_s_colours),
          CASE(kitty_s_chunks_give_the_image_back),
          CASE(a_cloud_of_70000_points_takes_under_150_kb),
          CASE(a_slow_line_is_kept_busy_but_never_holds_up_a_key),
          CASE(a_fast_line_that_turns_slow_holds_up_no_key), CASE(answers_are_understood),
          CASE(only_what_changed_is_sent_and_text_erases_what_it_covers),
          CASE(kitty_s_pictures_are_gone_after_a_dialog_a_resize_and_the_end),
          CASE(a_silent_terminal_gets_text_and_its_late_answer_is_no_keys),
          CASE(an_answer_that_is_split_after_its_escape_is_no_keys), CASE(no_picture_is_scrolled),
          CASE(a_multiplexer_gets_text_and_text_asks_nothing))
