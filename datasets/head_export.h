/* From a predicted head to a file that plays, or that can be scored. */
#pragma once

#include "base/work.h"
#include "hrtf/head.h"

typedef enum {
    PURPOSE_HEADPHONES, /* SOFA: equalized for a diffuse field, at a level that players keep */
    PURPOSE_ANALYSIS,   /* SOFA: the head as it is given, at its own level */
    PURPOSE_HESUVI,     /* the headphone set at seven loudspeakers, as a 14-channel WAV */
} FilePurpose;

/* In the order of FilePurpose, and ending with NULL. */
extern const char *const PURPOSE_NAMES[];

typedef enum {
    COVERAGE_USUAL,  /* the head's directions for analysis, and otherwise the sphere */
    COVERAGE_DATA,   /* the head's directions */
    COVERAGE_SPHERE, /* even rings over the whole sphere */
} Coverage;

/* All but the path and the two texts may be left zero. */
typedef struct ExportOptions {
    FilePurpose purpose;
    double rate_hz;    /* from 44100 up; 0 for 44100, or for HeSuVi 48000 */
    Coverage coverage; /* a HeSuVi file has its own directions */
    bool is_equalized; /* even for analysis */
    bool is_forced;    /* to replace a file that earmap did not write */
    bool is_simulated; /* the method was trained on simulated ears, which the file then says */
    const char *path;
    const char *method, *database; /* names for the file's notes */
    const char *record;            /* optional; see SofaNotes */
} ExportOptions;

typedef struct ExportReport {
    size_t directions;
    double rate_hz;
    bool is_equalized;
    double sd_db; /* between the responses written and the spectra that they were made from */
    double extrapolated_below_deg; /* the head's lowest elevation; NAN if the file has none lower */
    double player_gain_db;         /* of stereo noise, in a player with its default options */
    char *command;      /* for a shell: plays song.flac through the file, at about its level */
    const char *remark; /* for the user, or NULL */
} ExportReport;

void export_report_clear(ExportReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExportReport, export_report_clear)

/* Fails if the path's ending does not suit the purpose, or if the file there is to be kept.
 * head_export asks this too; ask first to spare a long prediction. */
bool head_export_check(const ExportOptions *options, GError **error);

/* `head` has the full band. The file is loaded as players load it before it gets its name, and one
 * for listening is refused unless it plays within 4 dB of its input. The report may be NULL, which
 * saves measuring it. */
bool head_export(const Head *head, const ExportOptions *options, const Work *work,
                 ExportReport *report, GError **error);

/* What the default file would hold. */
Responses *head_for_headphones(const Head *head, const Work *work, GError **error);
