/* How large a figure's page is. */
#pragma once

#include "base/error.h"

typedef struct FigureSize {
    double width_pt;
    double height_pt; /* 0 for as much as the plots need */
} FigureSize;

#define FIGURE_SLIDE ((FigureSize){960, 540})
#define FIGURE_SIZES "column, page, slide, or WxH with mm, cm or in, such as 85x60mm"

/* A column is 85 mm wide and a page 175 mm. NULL is a slide. */
bool figure_size_parse(const char *text, FigureSize *size, GError **error);

/* Whether it is no wider than a sheet of paper, where a caption says what it shows. */
bool figure_size_is_for_print(FigureSize size);
