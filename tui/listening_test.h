/* A listening test on the screen, for the listen command and the You view. It takes keys and draws
 * on a canvas. Only a key starts a sound, which a task then plays. */
#pragma once

#include "engine/engine.h"
#include "experiment/listening.h"
#include "tui/canvas.h"

typedef struct ListeningTest ListeningTest;

/* Keeps a reference to the array of Responses. Answers are added to `listening`, which has the
 * sets' names and must outlive it. */
ListeningTest *listening_test_new(Engine *engine, GPtrArray *sets, Listening *listening,
                                  size_t trials_each, uint64_t seed, GError **error);
void listening_test_free(ListeningTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListeningTest, listening_test_free)

/* Arrows, Enter, and a to play again. */
void listening_test_press(ListeningTest *test, int key);

void listening_test_silence(ListeningTest *test);
bool listening_test_is_over(const ListeningTest *test);

/* Once it is over, this is the results. */
void listening_test_draw(const ListeningTest *test, const Canvas *canvas, Rect area);
