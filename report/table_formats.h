/* Tables as text. Each function appends to `out`. */
#pragma once

#include "report/table.h"

void table_as_text(const Table *table, GString *out);

/* The same within 79 columns: margins move to rows of their own, and then columns to further
 * blocks. */
void table_as_folded_text(const Table *whole, GString *out);

/* These leave out empty columns, and set strong cells in bold. The LaTeX needs no package. */
void table_as_markdown(const Table *whole, GString *out);
void table_as_latex(const Table *whole, GString *out);

/* The header and rows alone. */
void table_as_csv(const Table *table, GString *out);

/* Any text, so that it stays text. */
void markdown_append_text(GString *out, const char *text);
