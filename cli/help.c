#include "cli/help.h"

#include "report/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { HELP_COLUMN = 26, LEAST_WIDTH = 60, MOST_WIDTH = 120 };

void help_print_overview(void)
{
    puts("Usage: earmap [COMMAND] [OPTION...]\n"
         "With no command, earmap opens the explorer, a screen for trying things out.\n");
    for (size_t i = 1; command_at(i); i++)
        printf("  %-13s%s\n", command_at(i)->name, command_at(i)->summary);
    puts("\nAn HRTF (head-related transfer function) is how a head and ear filter a sound.\n"
         "Options: earmap COMMAND --help, or for the explorer earmap --help-all.\n"
         "The manual: man earmap");
}

/* In a pipe each option keeps to one line, for grep. */
static size_t help_width(void)
{
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0)
        return G_MAXINT;
    return CLAMP(window.ws_col, LEAST_WIDTH, MOST_WIDTH) - HELP_COLUMN - 1;
}

static void print_option(const Option *option)
{
    g_autoptr(GString) spelling = g_string_new("  ");
    if (option->letter)
        g_string_append_printf(spelling, "-%c, ", option->letter);
    g_string_append_printf(spelling, "--%s", option->name);
    if (option->placeholder)
        g_string_append_printf(spelling, "=%s", option->placeholder);
    printf("%-*s ", HELP_COLUMN - 1, spelling->str);

    g_autofree char *help = option->initial
                                ? g_strdup_printf("%s (default: %s)", option->help, option->initial)
                                : g_strdup(option->help);
    g_autoptr(GPtrArray) lines = text_wrap(help, help_width());
    for (size_t i = 0; i < lines->len; i++)
        printf("%*s%s\n", i ? HELP_COLUMN : 0, "", (const char *)lines->pdata[i]);
}

/* NULL for a switch, which is off, and for a setting with no value. */
static const char *default_of(const Command *command, const Setting *setting)
{
    for (const OwnDefault *own = command->own_defaults; own && own->setting; own++) {
        if (own->setting == setting)
            return own->text;
    }
    return setting->kind->placeholder && *setting->initial ? setting->initial : NULL;
}

void help_print_command(const Command *command)
{
    g_autofree char *program = g_strchomp(g_strconcat("earmap ", command->name, NULL));
    printf("Usage: %s [OPTION...]", program);
    if (*command->name && command->operands)
        printf(" %s", command->operands);
    printf("\n%s.\n\nOptions:\n", command->summary);
    for (const Option *const *option = command->options; *option; option++)
        print_option(*option);

    g_autoptr(GPtrArray) settings = command_settings(command);
    if (settings->len > 0)
        puts("\nSettings:");
    EACH_SETTING (setting, settings) {
        g_autofree char *help = setting_help(setting);
        print_option(&(Option){setting->name, setting->kind->placeholder, help,
                               .initial = default_of(command, setting)});
    }
}
