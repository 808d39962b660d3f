/* The steps of Isomap as pictures, each with what its figures say. */
#pragma once

#include "datasets/lesson.h"
#include "report/cloud.h"

typedef enum {
    LESSON_POINTS,
    LESSON_GRAPH,
    LESSON_GEODESICS,
    LESSON_EMBEDDING,
    LESSON_STEPS
} LessonStep;

GPtrArray *lesson_plots(const Lesson *lesson, LessonStep step, const Camera *camera);
char *lesson_caption(const Lesson *lesson, LessonStep step);
