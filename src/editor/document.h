/* A show's files of text, read as the player reads them. A change keeps a file's encoding, its BOM,
 * its line ends and every byte that is not concerned. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"

/* By its name. */
bool document_is_text(const char *path);

/* {text}, with "\n" for line ends; or NULL. A table also has {rows: [[cell]]}, all of one length,
 * or else {problem}, which says why it can be edited only as text. */
json_t *document_read(const GString *bytes, const char *path, struct error *error);

/* One of these; a failure changes nothing. Rows and columns count from 0, and a null `before` is
 * last. A file whose encoding cannot hold what is written becomes UTF-8, with a BOM to say so.
 *
 *     {op: "write", text}
 *     {op: "cell", row, column, value}
 *     {op: "add-row", before}       {op: "remove-row", row}      {op: "move-row", row, before}
 *     {op: "add-column", before}    {op: "remove-column", column} */
bool document_edit(GString *bytes, const char *path, const json_t *edit, struct error *error);
