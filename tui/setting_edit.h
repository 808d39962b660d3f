/* Changing one setting of the current numbered view. A refusal is told to the user. */
#pragma once

#include "tui/view.h"

/* To what the user has typed. It is a PromptAnswer, whose subject is the Setting. */
bool setting_answer(App *app, const char *text, const void *subject, GError **error);

/* Opens a prompt for that. */
void setting_ask(App *app, const Setting *setting);

/* One step in the key's direction. Space goes between a word such as auto and a number. */
void setting_step(App *app, const Setting *setting, int key);

void setting_toggle(App *app, const Setting *setting, const char *choice);
void setting_reset(App *app, const Setting *setting);

/* Whether its value may be a path. */
bool setting_takes_path(const Setting *setting);

/* Whether the command line alone sets it. */
bool setting_is_fixed(const Setting *setting);

/* The number that a word such as auto stands for now, or 0. */
int setting_meant_number(App *app, const Setting *setting);

/* What it is for, and what it takes. Free with g_free. */
char *setting_explain(const Setting *setting);
