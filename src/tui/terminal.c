// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/terminal.h"

#include "base/colour.h"
#include "base/spool.h"
#include "tui/palette.h"
#include "tui/rescue.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

enum {
    ESCAPE_DELAY_MS = 25,
    WIDTH_MAX = 1000,
    HEIGHT_MAX = 500
};

struct terminal {
    SCREEN *screen;
    FILE *keyboard;
    FILE *draft;        /* what curses writes to */
    struct spool spool; /* and from there to the terminal */
    struct termios found, for_screen;
    enum terminal_mode mode;
    struct palette palette;
    struct canvas shown;
};

/* Terminals and multiplexers often send these whatever their description says. */
static void define_common_keys(void)
{
    static const struct {
        const char *sequence;
        int code;
    } common[] = {{"\033[H", KEY_HOME},   {"\033OH", KEY_HOME}, {"\033[1~", KEY_HOME},
                  {"\033[7~", KEY_HOME},  {"\033[F", KEY_END},  {"\033OF", KEY_END},
                  {"\033[4~", KEY_END},   {"\033[8~", KEY_END}, {"\033OP", KEY_F(1)},
                  {"\033[11~", KEY_F(1)}, {"\033OS", KEY_F(4)}, {"\033[14~", KEY_F(4)},
                  {"\033[Z", KEY_BTAB}};
    for (size_t i = 0; i < LENGTH(common); i++)
        if (!key_defined(common[i].sequence))
            define_key(common[i].sequence, common[i].code);
}

static void configure(struct terminal *terminal)
{
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    leaveok(stdscr, TRUE);
    curs_set(0);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    mouseinterval(0);
    /* After an event outside the mask, curses would wait for another key. */
    mousemask(ALL_MOUSE_EVENTS | REPORT_MOUSE_POSITION, NULL);
    define_common_keys();
    palette_init(&terminal->palette, colour_is_wanted(STDOUT_FILENO));
    tcgetattr(STDOUT_FILENO, &terminal->for_screen);
    terminal->mode = TERMINAL_SCREEN;
}

/* Takes over `fd`, which may be -1. */
static FILE *open_stream(int fd, const char *mode)
{
    FILE *stream = fdopen(fd, mode);
    if (!stream && fd >= 0)
        close(fd);
    return stream;
}

static FILE *open_keyboard(void)
{
    int fd = isatty(STDIN_FILENO) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open("/dev/tty", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return open_stream(fd, "r");
}

/*
 * Curses waits until all that it writes is taken, and a stalled terminal would stop the run. So
 * once it has set the terminal up, its descriptor becomes a file in memory.
 */
static void divert_curses(struct terminal *terminal)
{
    const int fd = memfd_create("screen", MFD_CLOEXEC);
    spool_open(&terminal->spool, STDOUT_FILENO);
    if (fd >= 0) {
        dup3(fd, fileno(terminal->draft), O_CLOEXEC);
        close(fd);
    }
}

static void take_draft(struct terminal *terminal)
{
    const int fd = fileno(terminal->draft);
    char bytes[1 << 14];
    fflush(terminal->draft);
    const off_t end = lseek(fd, 0, SEEK_CUR);
    for (ssize_t at = 0, length = 0; at < end; at += length) {
        if ((length = pread(fd, bytes, sizeof(bytes), at)) <= 0)
            break;
        buffer_add_bytes(&terminal->spool.text, bytes,
                         (size_t)(length < end - at ? length : end - at));
    }
    lseek(fd, 0, SEEK_SET);
}

static void do_nothing(int number)
{
    (void)number;
}

/* Curses takes over a stop signal that has no handler, and drops one that comes as it draws. */
static void keep_stop_signal(void)
{
    if (signal(SIGTSTP, do_nothing) == SIG_IGN)
        signal(SIGTSTP, SIG_IGN);
}

/* Asked first, since a newterm that fails leaks, and one that succeeds takes the terminal. */
static bool can_move_cursor(void)
{
    int cause = 0;
    const bool can = setupterm(NULL, STDOUT_FILENO, &cause) == OK && cursor_address;
    if (cur_term)
        del_curterm(cur_term);
    return can;
}

struct terminal *terminal_open(struct error *error)
{
    struct terminal *terminal = memory_new(1, sizeof(*terminal));
    terminal->keyboard = open_keyboard();
    terminal->draft = open_stream(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    if (!terminal->keyboard || !terminal->draft || tcgetattr(STDOUT_FILENO, &terminal->found) < 0) {
        error_set(error, "the terminal has no keyboard to read");
        terminal_close(terminal);
        return NULL;
    }
    keep_stop_signal();
    if (!can_move_cursor() ||
        !(terminal->screen = newterm(NULL, terminal->draft, terminal->keyboard))) {
        error_set(error,
                  "the terminal type '%s' is unknown here, or can't move its cursor; try "
                  "TERM=xterm-256color",
                  getenv("TERM"));
        terminal_close(terminal);
        return NULL;
    }
    configure(terminal);
    divert_curses(terminal);
    rescue_arm(&terminal->found);
    return terminal;
}

void terminal_close(struct terminal *terminal)
{
    if (!terminal)
        return;
    if (terminal->screen) {
        terminal_set_mode(terminal, TERMINAL_AS_FOUND);
        rescue_disarm();
        delscreen(terminal->screen);
    }
    if (terminal->keyboard)
        fclose(terminal->keyboard);
    if (terminal->draft)
        fclose(terminal->draft);
    spool_close(&terminal->spool);
    canvas_free(&terminal->shown);
    free(terminal);
}

void terminal_set_mode(struct terminal *terminal, enum terminal_mode mode)
{
    struct termios settings = mode == TERMINAL_SCREEN ? terminal->for_screen : terminal->found;
    if (terminal->mode == TERMINAL_SCREEN && mode != TERMINAL_SCREEN) {
        endwin();
        take_draft(terminal);
        spool_drain(&terminal->spool);
    }
    if (mode == TERMINAL_LINES) {
        settings.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        settings.c_cc[VMIN] = 1;
        settings.c_cc[VTIME] = 0;
    }
    /* The next refresh does the rest; but curses would restore the keypad only after a key. */
    if (mode == TERMINAL_SCREEN)
        keypad(stdscr, TRUE);
    tcsetattr(STDOUT_FILENO, TCSANOW, &settings);
    rescue_set_on_screen(mode == TERMINAL_SCREEN);
    terminal->mode = mode;
}

int terminal_keyboard(const struct terminal *terminal)
{
    return fileno(terminal->keyboard);
}

/* Events that came together are one key for curses: a press and its release, above all. */
static struct input read_mouse(void)
{
    const mmask_t clicks =
        BUTTON1_PRESSED | BUTTON1_CLICKED | BUTTON1_DOUBLE_CLICKED | BUTTON1_TRIPLE_CLICKED;
    struct input input = {.key = PRESS_OTHER};
    for (MEVENT event; getmouse(&event) == OK;)
        if (event.bstate & clicks)
            input = (struct input){PRESS_CLICK, event.x, event.y};
        else if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
            input.key = event.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP : PRESS_WHEEL_DOWN;
    return input;
}

static int translate(int code)
{
    static const int pairs[][2] = {
        {KEY_UP, PRESS_UP},       {KEY_DOWN, PRESS_DOWN},       {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT}, {KEY_PPAGE, PRESS_PAGE_UP},   {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},   {KEY_END, PRESS_END},         {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_F(1), PRESS_F1},     {KEY_F(4), PRESS_F4},         {KEY_F(6), PRESS_F6},
        {KEY_F(10), PRESS_F10},   {KEY_BACKSPACE, PRESS_ERASE}, {KEY_ENTER, PRESS_ENTER}};
    for (size_t i = 0; i < LENGTH(pairs); i++)
        if (pairs[i][0] == code)
            return pairs[i][1];
    return PRESS_OTHER;
}

static bool read_plainly(const struct terminal *terminal, struct input *input)
{
    struct pollfd keyboard = {.fd = terminal_keyboard(terminal), .events = POLLIN};
    unsigned char byte = 0;
    if (poll(&keyboard, 1, 0) < 1 || read(keyboard.fd, &byte, 1) < 1)
        return false;
    *input = (struct input){.key = byte};
    return true;
}

bool terminal_read(struct terminal *terminal, struct input *input)
{
    wint_t code = 0;
    if (terminal->mode != TERMINAL_SCREEN)
        return read_plainly(terminal, input);
    const int kind = get_wch(&code);
    if (kind == KEY_CODE_YES)
        *input = code == KEY_MOUSE ? read_mouse() : (struct input){.key = translate((int)code)};
    else
        *input = (struct input){.key = code == '\n'   ? PRESS_ENTER
                                       : code == '\b' ? PRESS_ERASE
                                                      : (int)code};
    return kind != ERR;
}

struct rect terminal_measure(struct terminal *terminal)
{
    struct winsize size;
    (void)terminal;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(int_min(size.ws_row, HEIGHT_MAX), int_min(size.ws_col, WIDTH_MAX));
    return (struct rect){0, 0, int_min(COLS, WIDTH_MAX), int_min(LINES, HEIGHT_MAX)};
}

static void show_line(const struct terminal *terminal, const struct glyph *glyphs, int y, int width)
{
    cchar_t cells[WIDTH_MAX];
    int count = 0;
    for (int x = 0; x < width; x++)
        if (x && glyphs[x].code == glyphs[x - 1].code && glyphs[x].ink == glyphs[x - 1].ink &&
            count) {
            cells[count] = cells[count - 1];
            count++;
        } else if (glyphs[x].code) {
            setcchar(&cells[count++], (const wchar_t[]){glyphs[x].code, 0},
                     terminal->palette.attributes[glyphs[x].ink],
                     terminal->palette.pairs[glyphs[x].ink], NULL);
        }
    mvadd_wchnstr(y, 0, cells, count);
}

void terminal_show(struct terminal *terminal, const struct canvas *canvas, bool all)
{
    struct canvas *shown = &terminal->shown;
    const size_t line_size = (size_t)canvas->width * sizeof(*canvas->glyphs);
    if (all || shown->width != canvas->width || shown->height != canvas->height) {
        canvas_reset(shown, canvas->width, canvas->height);
        clear();
    }
    for (int y = 0; y < canvas->height; y++) {
        const struct glyph *line = canvas->glyphs + y * canvas->width;
        if (memcmp(line, shown->glyphs + y * canvas->width, line_size) == 0)
            continue;
        show_line(terminal, line, y, canvas->width);
        memcpy(shown->glyphs + y * canvas->width, line, line_size);
    }
    refresh();
    take_draft(terminal);
}

int terminal_send(struct terminal *terminal)
{
    spool_send(&terminal->spool);
    return terminal->spool.text.length ? terminal->spool.fd : -1;
}
