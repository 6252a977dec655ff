/* A draft, as the editor's page is told of it. */
#pragma once

#include "base/geometry.h"
#include "editor/draft.h"

/* {revision, changed, undo, redo, ini, sections, files: [{path, size, text}]}, and any `remark`
 * on its show.ini; or NULL. */
json_t *report_contents(const struct draft *draft, struct error *error);
/* The screen that those contents are shown and checked on, as visitors see it. */
struct rect report_screen(const json_t *contents, const struct source *source);
/* [{text, warning, section, key}], from the preview's report on those contents. The last two are
 * there if a line of show.ini tells them. */
json_t *report_problems(const struct draft *draft, const json_t *contents, const json_t *preview,
			struct rect screen);
/* Why the preview's scene is not in its picture, or null. */
json_t *report_absence(const json_t *problems, const json_t *preview);
/* [{name, title, summary}] */
json_t *report_templates(void);
/* A message without the draft's folder, which is of no interest to a curator. */
json_t *report_tidy(const struct draft *draft, const char *message);
