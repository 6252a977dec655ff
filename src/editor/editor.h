/* The one draft of a process, shared by every browser that edits it. Safe in any thread.
 *
 * A change carries the `editor` that sends it, an `id`, and the `revision` that its author was
 * looking at. It is applied once, and only if no other editor has changed the draft since. */
#pragma once

#include "editor/preview.h"

struct editor;

/* It lasts as long as the process. */
struct editor *editor_create(const struct host *host);
/* As the process ends: waits for a publishing, puts the draft away, and answers nothing more. */
void editor_close(struct editor *editor);
/* The preview, for pictures and input. */
struct preview *editor_preview(struct editor *editor);

/* All of these give a reply (control/verbs.h). */

/* Its result has report_contents(), without the long lists if they are still those of revision
 * `known`; and `problems`, `conflict`, `publish`, `preview` and `templates`. */
json_t *editor_describe(struct editor *editor, json_int_t known);
/* "edit", "undo", "redo", "discard" or "resolve". The result is as above. */
json_t *editor_change(struct editor *editor, const char *verb, const json_t *request);
/* `job` is as for host_change(). */
json_t *editor_publish(struct editor *editor, const json_t *request, json_t *job);
json_t *editor_roll_back(struct editor *editor, json_t *job);
/* The result names the file for a `put`. */
json_t *editor_upload(struct editor *editor, const char *file);
/* The result is document_read()'s, with the `revision`. */
json_t *editor_read(struct editor *editor, const char *name);
/* The result is where that file of the draft lies; with NULL, the whole. */
json_t *editor_locate(struct editor *editor, const char *name);
