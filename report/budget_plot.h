/* The error budget as a plot. */
#pragma once

#include "experiment/result.h"
#include "report/plot.h"

/* Each condition's error at each step, beside the mean's. NULL if the result has no budget. */
Plot *budget_plot(const Result *result);
