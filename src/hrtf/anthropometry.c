#include "hrtf/anthropometry.h"

#include "base/error.h"
#include "base/lists.h"

#include <math.h>

const Feature FEATURES[EAR_FEATURES] = {
    {{"x1", "head width", "Side to side, just in front of the ears"}, 15, 1, 10, 21},
    {{"x2", "head height", "From the chin to the top of the head"}, 21.5, 1.2, 14, 30},
    {{"x3", "head depth", "From the forehead to the back of the head"}, 20, 1.2, 13, 28},
    {{"x4", "pinna offset down", "From the centre of the head down to the ear canal"},
     3,
     0.6,
     -3,
     8},
    {{"x5", "pinna offset back",
      "From the centre of the head back to the ear canal; it may be negative"},
     0.5,
     0.6,
     -5,
     5},
    {{"x6", "neck width", "Side to side"}, 11.5, 1, 6.5, 22},
    {{"x7", "neck height", "From the top of the shoulders up to the chin"}, 6.5, 1.7, 1, 16},
    {{"x8", "neck depth", "Front to back"}, 10.5, 1.2, 5.5, 22},
    {{"x9", "torso top width", "Across the chest, at the armpits"}, 31, 3, 17, 60},
    {{"x10", "torso top height", "From the armpits up to the base of the neck"}, 13, 2, 5, 30},
    {{"x11", "torso top depth", "Through the chest, front to back"}, 24, 2.5, 12, 45},
    {{"x12", "shoulder width", "Between the outsides of the upper arms"}, 46, 4, 25, 80},
    {{"x13", "head offset forward",
      "From the centre of the torso forward to the centre of the head"},
     3,
     2,
     -8,
     15},
    {{"x14", "height", "Standing, without shoes"}, 172, 11, 95, 240},
    {{"x15", "seated height", "From the seat to the top of the head"}, 89, 5, 50, 130},
    {{"x16", "head circumference", "Round the head above the eyebrows, as for a hat"},
     57,
     2.5,
     42,
     75},
    {{"x17", "shoulder circumference", "Round the shoulders and the chest"}, 110, 10, 62, 190},
    {{"d1", "cavum concha height", "The lower hollow at the ear canal, bottom to top"},
     1.9,
     0.2,
     0.95,
     3.5},
    {{"d2", "cymba concha height", "The small hollow above that, bottom to top"},
     0.7,
     0.15,
     0.1,
     2.2},
    {{"d3", "cavum concha width", "The lower hollow, front to back"}, 1.6, 0.25, 0.7, 3.5},
    {{"d4", "fossa height", "From the top of the small hollow up to the inside of the rim"},
     1.5,
     0.3,
     0.3,
     4},
    {{"d5", "pinna height", "The whole ear, from the lobe to the top"}, 6.4, 0.5, 3.5, 10},
    {{"d6", "pinna width", "The whole ear, front to back"}, 2.9, 0.3, 1.5, 5.5},
    {{"d7", "intertragal incisure width", "The notch above the lobe"}, 0.55, 0.15, 0.1, 1.8},
    {{"d8", "cavum concha depth", "How deep the lower hollow is"}, 1, 0.15, 0.25, 2.8},
    {{"theta1", "pinna rotation angle",
      "How far the ear leans back from upright, seen from the side"},
     23,
     7,
     -20,
     80},
    {{"theta2", "pinna flare angle", "How far the ear stands out from the head, seen from above"},
     28,
     7,
     2,
     90},
};

const size_t PAPER_FEATURES[PAPER_FEATURE_COUNT] = {HEAD_DEPTH,     PINNA_OFFSET_BACK, CAVUM_WIDTH,
                                                    FOSSA_HEIGHT,   PINNA_HEIGHT,      PINNA_WIDTH,
                                                    PINNA_ROTATION, PINNA_FLARE};

const Feature *slot_feature(size_t slot)
{
    return &FEATURES[slot < EAR_FEATURES ? slot : slot - PINNA_FEATURES];
}

const char *slot_unit(size_t slot)
{
    return slot_feature(slot) >= &FEATURES[PINNA_ROTATION] ? "degrees" : "cm";
}

static const char *side_of(size_t slot, const char *left, const char *right)
{
    if (slot < BODY_FEATURES)
        return "";
    return slot < EAR_FEATURES ? left : right;
}

char *slot_symbol(size_t slot)
{
    return g_strconcat(side_of(slot, "L_", "R_"), slot_feature(slot)->choice.name, NULL);
}

char *slot_name(size_t slot)
{
    return g_strconcat(side_of(slot, "left ", "right "), slot_feature(slot)->choice.label, NULL);
}

bool slot_check(size_t slot, double value, GError **error)
{
    const Feature *feature = slot_feature(slot);
    if (value >= feature->least && value <= feature->most)
        return true;
    g_autofree char *symbol = slot_symbol(slot), *name = slot_name(slot);
    return fail(error, ERROR_DATA,
                "%s (%s) cannot be %g %s; it is usually %.3g to %.3g, so check the unit", symbol,
                name, value, slot_unit(slot), feature->typical - 2.5 * feature->spread,
                feature->typical + 2.5 * feature->spread);
}

Anthropometry anthropometry_unknown(void)
{
    Anthropometry anthropometry = {0};
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++)
        anthropometry.slots[slot] = NAN;
    return anthropometry;
}

size_t anthropometry_gaps(const Anthropometry *anthropometry)
{
    size_t gaps = 0;
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++)
        gaps += !isfinite(anthropometry->slots[slot]);
    return gaps;
}

bool anthropometry_is_same(const Anthropometry *a, const Anthropometry *b)
{
    for (size_t slot = 0; slot < FEATURE_SLOTS; slot++) {
        if (a->slots[slot] != b->slots[slot] && !(isnan(a->slots[slot]) && isnan(b->slots[slot])))
            return false;
    }
    return FEATURE_SLOTS - anthropometry_gaps(a) >= PAPER_FEATURE_COUNT;
}

char *anthropometry_set_aside(Anthropometry *anthropometry, Convention taken, Convention wants)
{
    static const char *const names[] = {
        [CONVENTION_CIPIC] = "CIPIC", [CONVENTION_HUTUBS] = "HUTUBS"};
    static const size_t differing[] = {PINNA_OFFSET_DOWN, SHOULDER_WIDTH, CYMBA_HEIGHT,
                                       FOSSA_HEIGHT, PINNA_ROTATION};
    if (taken == wants)
        return NULL;
    g_autoptr(GString) symbols = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(differing); i++) {
        double *left = &anthropometry->slots[feature_slot(differing[i], EAR_LEFT)];
        double *right = &anthropometry->slots[feature_slot(differing[i], EAR_RIGHT)];
        if (!isnan(*left) || !isnan(*right))
            text_join(symbols, ", ", FEATURES[differing[i]].choice.name);
        *left = *right = NAN;
    }
    if (symbols->len == 0)
        return NULL;
    return g_strdup_printf("%s set aside: measured in %s's way, but the model learnt from %s's, "
                           "which differs",
                           symbols->str, names[taken], names[wants]);
}
