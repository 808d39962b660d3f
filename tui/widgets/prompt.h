/* A line that the user types in. */
#pragma once

#include "tui/view.h"

/* If it fails, the prompt stays open and shows why. */
typedef bool PromptAnswer(App *app, const char *text, const void *subject, GError **error);

typedef struct Prompt {
    char *question, *advice;
    GString *text;
    bool is_untouched; /* the first character typed replaces what is there */
    PromptAnswer *answer;
    const void *subject;
    bool is_for_file;
} Prompt;

void prompt_open(App *app, const char *question, const char *advice, const char *text,
                 PromptAnswer *answer, const void *subject);

/* The same for a path. Tab completes it, and the answer gets it with ~ expanded. */
void prompt_open_file(App *app, const char *question, const char *advice, const char *text,
                      PromptAnswer *answer, const void *subject);

void prompt_free(Prompt *prompt);
void prompt_press(App *app, int key);
void prompt_draw(const Prompt *prompt, const Canvas *canvas, Rect line);
