/* Methods that are not built in: a plug-in, which is somebody's program, or their finished
 * predictions. Settings name them, and that is all that a table or a saved run needs. To predict,
 * one must also have been registered with the engine, which happens only for what the user gave. */
#pragma once

#include "methods/method.h"

/* Each is a repeated NAME=PATH or NAME=COMMAND. */
extern const Setting SETTING_WITH, SETTING_PLUGIN;

extern const Setting SETTING_PLUGIN_FORMAT, SETTING_PLUGIN_TIMEOUT;

/* On to run no built-in method but the mean. */
extern const Setting SETTING_EXTERNAL_ONLY;

/* What a study offers for them. */
#define EXTERNAL_SETTINGS                                                                          \
    &SETTING_WITH, &SETTING_PLUGIN, &SETTING_PLUGIN_FORMAT, &SETTING_PLUGIN_TIMEOUT,               \
        &SETTING_EXTERNAL_ONLY

/* The external method in hand, for the stages; empty if the method is built in. */
extern const Setting SETTING_EXTERNAL;

/* On where finished predictions are scored: test subjects who have none are then passed over. */
extern const Setting SETTING_MAY_LACK;

/* Stands for all of them among the choices of SETTING_METHOD. It never predicts. */
extern const Method METHOD_EXTERNAL;

bool has_external_methods(Settings settings);

/* A new array of Method, the finished predictions first. Methods are interned, like settings. */
GPtrArray *external_methods(Settings settings, Uses uses);

/* The one that SETTING_EXTERNAL names. */
const Method *external_method_of(Settings settings);

bool method_is_plugin(const Method *method);
bool method_is_finished(const Method *method);

/* The settings, less this external method. */
Settings external_removed(Settings settings, const Method *method);

/* Its path or command, as it was given. */
const char *external_source(const Method *method);

/* Fails if two of them have one name, or if one has a name that earmap uses. */
bool external_check_names(Settings settings, GError **error);

/* Which finished prediction is wanted. */
typedef struct Wanted {
    const Call *call;
    const Split *split;
    size_t subject; /* of the cohort */

    /* From measurements: the count of its row, the directions that were measured, as uint32_t among
     * the cohort's, and whether the table has other counts too. */
    size_t count;
    const GArray *measured;
    bool has_other_counts;
} Wanted;

/* What the engine has registered for one. A head without time differences has NAN for the first. */
typedef struct External External;
struct External {
    /* Of a plug-in: as a Method's. */
    bool (*predict)(const External *external, const Problem *problem, const Heads *out,
                    GError **error);

    /* Of finished predictions: sets *head to a new one in the full band, at directions of its own,
     * or to NULL if that subject has none. Fails if it was made for another split. */
    bool (*read)(const External *external, const Wanted *wanted, Head **head, GError **error);
    bool has_natural_contrast;
};

/* For one call: the problem's file, and the copies of it that a script is likely to hold. */
size_t plugin_bytes(size_t training_count, size_t direction_count);

/* The name under which the engine has it. */
const char *external_key(const Method *method);

/* That of the method in hand. Fails if it was not registered. */
const External *external_in_hand(const Call *call, GError **error);

/* If the method is external and has given time differences in `from`, this sets those of `to`, at
 * whatever directions, and is true. */
bool external_place_itds(const Method *method, const Head *from, const Head *to);
