/* A line that the user types in. */
#pragma once

#include "tui/app_tasks.h"

/* If it fails, the prompt stays open and shows why. */
typedef bool PromptAnswer(App *app, const char *text, const void *subject, GError **error);

/* Starts a task that does the writing, and says so with app_tell. */
typedef bool FileWriter(App *app, const char *path, GError **error);

/* A new array of what may stand in the text from *start on, or NULL if a path does. */
typedef GPtrArray *PromptChoices(App *app, const char *text, size_t *start);

typedef struct Prompt {
    char *question, *advice;
    GString *text;
    bool is_untouched; /* the first character typed replaces what is there */
    PromptAnswer *answer;
    const void *subject;
    bool is_for_file;

    /* Optional, for whoever opened it to set. */
    PromptChoices *choices;                      /* for Tab */
    char *(*advise)(App *app, const char *text); /* a new text in place of `advice` */
    bool takes_digit;                            /* as the whole answer, with no Enter */

    /* If it asks for a file to write: what does that, and the file that the user has been told
     * exists. */
    FileWriter *writer;
    const char *path_to_replace; /* interned */
} Prompt;

void prompt_open(App *app, const char *question, const char *advice, const char *text,
                 PromptAnswer *answer, const void *subject);

/* The same for a path. Tab completes it, and the answer gets it with ~ expanded. */
void prompt_open_file(App *app, const char *question, const char *advice, const char *text,
                      PromptAnswer *answer, const void *subject);

/* Answers the open prompt with this text. */
void prompt_answer(App *app, const char *text);

/* For an answer that needs the disk: starts a task, for which the prompt stays open and keys wait.
 * The task's kind then ends with one of the next two. */
void prompt_await(App *app, const TaskKind *kind, void *data);
void prompt_close(App *app);
void prompt_refuse(App *app, void *data, const GError *error);

bool prompt_is_waiting(const App *app);
void prompt_stop_waiting(App *app);

/* The first few of an array of names on a line. Free with g_free. */
char *prompt_list(const GPtrArray *names);

void prompt_press(App *app, int key);
void prompt_draw(const Prompt *prompt, const Canvas *canvas, Rect line);
