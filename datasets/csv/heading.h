/* What a heading says: a name, and perhaps a side and a unit. Case, spaces, punctuation and
 * brackets do not count, so "Pinna height (left) [mm]" is the same as "leftPinnaHeight_mm". */
#pragma once

#include <stdbool.h>

typedef enum { KIND_LENGTH, KIND_ANGLE, UNIT_KINDS } UnitKind;

/* For each kind, the unit's size in centimetres or degrees, or 0 if none is named. */
typedef struct Units {
    double size[UNIT_KINDS];
} Units;

enum { SIDE_LEFT = 1, SIDE_RIGHT = 2, SIDE_BOTH = SIDE_LEFT | SIDE_RIGHT };

typedef struct Heading {
    char name[48];  /* in lower case, without the side and the unit; cut short if it is long */
    unsigned sides; /* 0 if none is named */
    Units units;
    bool has_id; /* as a word of its own: SubjectID, but not centroid */
} Heading;

Heading heading_of(const char *text);

/* Whether the name is one of `names`, which have spaces between them. */
bool heading_is(const Heading *heading, const char *names);

bool heading_has_unit(const Heading *heading);

/* Whether it names a side or a unit, and nothing else. */
bool heading_only_qualifies(const Heading *heading);

/* Whether free text speaks of a unit of this kind other than the centimetre or the degree. */
bool text_mentions_other_unit(const char *text, UnitKind kind);

typedef struct CellQuantity {
    double value; /* as written; NAN if the text is not a quantity */
    Units units;
} CellQuantity;

/* A number and perhaps a unit, such as 15.2, 20° or 6,5 cm; or feet and inches, such as 5'10".
 * The decimal mark is `mark` if that makes sense of the text, and otherwise the other one. */
CellQuantity quantity_of(const char *text, char mark);
