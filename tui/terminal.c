#include "tui/terminal.h"

#include "tui/graphics/sequence.h"
#include "tui/keys.h"
#include "tui/rescue.h"

#include <curses.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <term.h>

enum { ESCAPE_DELAY_MS = 25 };

static const int SIGNALS[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT,  SIGTERM, SIGHUP,
                              SIGQUIT,  SIGPIPE, SIGALRM, SIGXCPU, SIGUSR1, SIGUSR2};

struct Terminal {
    SCREEN *screen;
    Display display;
    Canvas *shown;
    Graphics *graphics;
    Sequence sequence;
    bool has_mouse;
    struct sigaction earlier_actions[G_N_ELEMENTS(SIGNALS)];
    int ending_signal; /* or 0 */
};

/* A handler only writes the signal's number here. */
static int signal_pipe[2] = {-1, -1};

static void note_signal(int number)
{
    const int saved_errno = errno;
    G_GNUC_UNUSED const ssize_t written = write(signal_pipe[1], &(char){(char)number}, 1);
    errno = saved_errno;
}

static void catch_signal(int number, struct sigaction *earlier)
{
    sigaction(number, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART},
              earlier);
}

static bool ends_process(int number)
{
    return number != SIGWINCH && number != SIGTSTP && number != SIGCONT;
}

/* A signal that asked us to end then has the effect that it would have had without the screen. */
static void release_signals(const Terminal *terminal)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        sigaction(SIGNALS[i], &terminal->earlier_actions[i], NULL);
    if (terminal->ending_signal)
        raise(terminal->ending_signal);
    for (char number = 0; read(signal_pipe[0], &number, 1) == 1;) {
        if (ends_process(number))
            raise(number);
    }
}

static int start_colours(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    if ((refusal && *refusal) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR)
        return 0;
    /* Direct-colour terminals read a colour's number as red, green and blue. */
    return COLORS == 256 ? 256 : COLORS >= 8 ? 8 : 0;
}

static void set_mouse(const Terminal *terminal, bool is_on)
{
    if (terminal->has_mouse)
        mousemask(is_on ? BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0, NULL);
}

/* What endwin would send, as a text that a signal handler can write. */
static void arm_rescue(const Terminal *terminal)
{
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    /* CAN ends any sequence that was cut short. */
    g_autoptr(GString) sequence = g_string_new("\030");
    if (terminal->has_mouse)
        g_string_append(sequence, "\033[?1006;1000l");
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++) {
        const char *text = tigetstr(capabilities[i]);
        if (text)
            g_string_append_len(sequence, text, (ssize_t)strcspn(text, "$")); /* less any delay */
    }
    rescue_arm(sequence->str);
}

/* Asked first, since a newterm that fails leaks its screen. */
static bool is_known_terminal(void)
{
    int status = 0;
    return setupterm(NULL, STDOUT_FILENO, &status) == OK && del_curterm(cur_term) == OK;
}

Terminal *terminal_open(TerminalOptions options, GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return fail_null(error, ERROR_USAGE,
                         "the explorer needs a terminal; use ssh -t, or earmap run in a script");
    if (signal_pipe[0] < 0 && (!g_unix_open_pipe(signal_pipe, FD_CLOEXEC, error) ||
                               !g_unix_set_fd_nonblocking(signal_pipe[0], true, error) ||
                               !g_unix_set_fd_nonblocking(signal_pipe[1], true, error)))
        return NULL;
    g_autoptr(Terminal) terminal = g_new0(Terminal, 1);
    /* First, since curses installs its own handlers only where there are none. */
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++)
        catch_signal(SIGNALS[i], &terminal->earlier_actions[i]);
    rescue_note_modes();
    /* A terminal that this machine has not heard of is newer than a VT100, and can act as one. */
    terminal->screen = newterm(is_known_terminal() ? NULL : "vt100", stdout, stdin);
    if (!terminal->screen || !tigetstr("cup"))
        return fail_null(error, ERROR_USAGE,
                         "TERM=%s cannot move the cursor; set TERM=xterm, or use earmap run",
                         g_getenv("TERM"));
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    curs_set(0);
    leaveok(stdscr, true);
    idcok(stdscr, false); /* shifting a line's text would shift its pixels */
    terminal->display = (Display){options.is_ascii || !g_get_charset(NULL), start_colours()};
    terminal->has_mouse = options.has_mouse;
    arm_rescue(terminal);
    set_mouse(terminal, true);
    refresh(); /* so that all that follows goes to the alternate screen */
    terminal->graphics = graphics_new(options.graphics, terminal->display);
    return g_steal_pointer(&terminal);
}

void terminal_close(Terminal *terminal)
{
    if (terminal->graphics)
        graphics_leave(terminal->graphics);
    g_free(terminal->graphics);
    if (terminal->screen) {
        set_mouse(terminal, false);
        endwin();
        delscreen(terminal->screen);
    }
    rescue_disarm();
    release_signals(terminal);
    g_clear_pointer(&terminal->shown, canvas_free);
    g_free(terminal);
}

Canvas *terminal_canvas(const Terminal *terminal)
{
    Canvas *canvas = canvas_new(COLS, LINES, terminal->display);
    graphics_prepare(terminal->graphics, canvas);
    return canvas;
}

static void draw_glyph(const Terminal *terminal, int x, int y, Glyph glyph)
{
    const Colour *ink = &PALETTE[glyph.style.ink], *background = &PALETTE[glyph.style.background];
    const int colours = terminal->display.colours;
    const bool is_coloured = colours && (glyph.style.ink || glyph.style.background);
    const int pair = !is_coloured     ? 0
                     : colours == 256 ? alloc_pair(ink->of_256, background->of_256)
                                      : alloc_pair(ink->of_8, background->of_8);
    const attr_t attributes = (glyph.style.flags & STYLE_BOLD ? A_BOLD : 0) |
                              (glyph.style.flags & STYLE_REVERSE ? A_REVERSE : 0) |
                              (glyph.style.ink == INK_GREY && colours < 256 ? A_DIM : 0);
    cchar_t cell;
    setcchar(&cell, (wchar_t[]){(wchar_t)glyph.character, 0}, attributes, (short)MAX(pair, 0),
             NULL);
    mvadd_wch(y, x, &cell);
}

void terminal_show(Terminal *terminal, Canvas *canvas)
{
    const Glyph *glyph = canvas->glyphs;
    graphics_show(terminal->graphics, canvas);
    for (int y = 0; y < canvas->area.height; y++) {
        move(y, 0);
        clrtoeol();
        for (int x = 0; x < canvas->area.width; x++, glyph++) {
            if (glyph->character && (glyph->character != ' ' || glyph->style.flags & STYLE_REVERSE))
                draw_glyph(terminal, x, y, *glyph);
        }
        /* Given several lines at once, curses may scroll them, and pictures would go along. */
        if (canvas->pictures && canvas->pictures->len > 0)
            refresh();
    }
    refresh();
    g_clear_pointer(&terminal->shown, canvas_free);
    terminal->shown = canvas;
}

/* Whatever is on the screen now may not be what curses last sent. */
static Event start_afresh(const Terminal *terminal)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    reset_prog_mode();
    keypad(stdscr, true);
    set_mouse(terminal, true);
    graphics_restart(terminal->graphics);
    clear();
    return (Event){EVENT_REDRAW, PRESS_NONE};
}

static void suspend(const Terminal *terminal)
{
    graphics_leave(terminal->graphics);
    set_mouse(terminal, false);
    endwin();
    signal(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    catch_signal(SIGTSTP, NULL);
}

static Event take_signal(Terminal *terminal, int number)
{
    if (ends_process(number)) {
        terminal->ending_signal = number;
        return (Event){EVENT_END, PRESS_NONE};
    }
    if (number == SIGTSTP)
        suspend(terminal);
    return start_afresh(terminal);
}

static int key_for_mouse(const Terminal *terminal)
{
    MEVENT mouse;
    if (getmouse(&mouse) != OK || !terminal->shown)
        return PRESS_NONE;
    if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        return mouse.bstate & BUTTON4_PRESSED ? PRESS_UP : PRESS_DOWN;
    return mouse.bstate & BUTTON1_PRESSED ? canvas_key_at(terminal->shown, mouse.x, mouse.y)
                                          : PRESS_NONE;
}

static int key_for_code(const Terminal *terminal, wint_t code)
{
    static const int keys[][2] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},
        {KEY_LEFT, PRESS_LEFT},     {KEY_RIGHT, PRESS_RIGHT},
        {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_BTAB, PRESS_BACK_TAB}, {KEY_BACKSPACE, PRESS_BACKSPACE},
        {KEY_ENTER, PRESS_ENTER},   {KEY_F(1), '?'},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (keys[i][0] == (int)code)
            return keys[i][1];
    }
    return code == KEY_MOUSE ? key_for_mouse(terminal) : PRESS_NONE;
}

/* An answer may be split just after its Esc, so while one is owed, the next character decides. If
 * the Esc was a key, that is the Esc of the answer. */
static bool starts_sequence(Terminal *terminal)
{
    timeout(graphics_patience_ms(terminal->graphics));
    const int introducer = getch();
    nodelay(stdscr, true);
    if (sequence_start(&terminal->sequence, introducer,
                       graphics_awaits_strings(terminal->graphics)))
        return true;
    if (introducer != ERR)
        ungetch(introducer);
    return false;
}

static int key_for_character(wint_t code)
{
    if (code == '\b' || code == 0x7f)
        return PRESS_BACKSPACE;
    return code == '\r' ? PRESS_ENTER : (int)code;
}

/* False if no key is waiting. The terminal's own answers are taken in on the way. */
static bool read_event(Terminal *terminal, Event *event)
{
    wint_t code = 0;
    for (int kind = get_wch(&code); kind != ERR; kind = get_wch(&code)) {
        if (kind != KEY_CODE_YES && sequence_takes(&terminal->sequence, (int)code)) {
            const char *answer = sequence_add(&terminal->sequence, (int)code);
            if (!answer || !graphics_take_answer(terminal->graphics, answer))
                continue;
            clear();
            *event = (Event){EVENT_REDRAW, PRESS_NONE};
            return true;
        }
        if (kind != KEY_CODE_YES && code == PRESS_ESCAPE && starts_sequence(terminal))
            continue;
        const int key =
            kind == KEY_CODE_YES ? key_for_code(terminal, code) : key_for_character(code);
        *event = key == PRESS_REPAINT ? start_afresh(terminal) : (Event){EVENT_KEY, key};
        return true;
    }
    return false;
}

/* Readable with nothing to read is the end of input, and polling again would spin. */
static bool is_gone(short events)
{
    int waiting = 0;
    return (events & (POLLHUP | POLLERR | POLLNVAL)) ||
           ((events & POLLIN) && (ioctl(STDIN_FILENO, FIONREAD, &waiting) != 0 || waiting == 0));
}

Event terminal_wait(Terminal *terminal, int descriptor, int timeout_ms)
{
    struct pollfd watched[] = {
        {STDIN_FILENO, POLLIN, 0}, {signal_pipe[0], POLLIN, 0}, {descriptor, POLLIN, 0}};
    const int64_t end_us = g_get_monotonic_time() + (int64_t)timeout_ms * 1000;
    for (;;) {
        char number = 0;
        Event event;
        if (read(signal_pipe[0], &number, 1) == 1)
            return take_signal(terminal, number);
        if (read_event(terminal, &event))
            return event;
        /* Pictures are sent a piece at a time, while no key waits. */
        const int piece_ms = timeout_ms == 0 ? -1 : graphics_advance(terminal->graphics),
                  left_ms =
                      timeout_ms < 0 ? -1 : (int)MAX((end_us - g_get_monotonic_time()) / 1000, 0);
        const bool is_piece_first = piece_ms >= 0 && (left_ms < 0 || piece_ms < left_ms);
        const int ready = poll(watched, G_N_ELEMENTS(watched), is_piece_first ? piece_ms : left_ms);
        if (ready == 0 && !is_piece_first)
            return (Event){EVENT_TIMEOUT, PRESS_NONE};
        if (ready > 0 && is_gone(watched[0].revents))
            return (Event){EVENT_END, PRESS_NONE};
        if (ready > 0 && !watched[0].revents && watched[2].revents)
            return (Event){EVENT_READY, PRESS_NONE};
    }
}
