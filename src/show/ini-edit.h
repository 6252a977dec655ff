/* Changes to a show.ini that leave every other byte alone: comments, order, spacing, a BOM and the
 * line ends. It knows sections and keys, and no scene types. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"

/* [{kind: "show" | "scene" | "zone", name, line, keys: [{key, language, value, line}]}] in the
 * file's order, as the player reads them: one [show] at most, whose name is null, and no section
 * that it refuses. A zone also has an `owner`, which is null for every scene. `key` is in small
 * letters, with "-" for "_"; `language` is "" for none. */
json_t *ini_outline(const GString *file);

/* One of these; a failure changes nothing. `section` is a scene's or a zone's name, or null for
 * [show], which is made if need be. A scene takes its zones and its comments along.
 *
 *     {op: "set", section, key: "caption[fr]", values: [TEXT, ...]}   none removes the key
 *     {op: "add", kind: "scene", name, before, keys: [[KEY, TEXT], ...]}
 *     {op: "add", kind: "zone", name, owner, keys}    on top; a null owner is every scene
 *     {op: "move", section, before}                   among its like; a null `before` is last
 *     {op: "copy", section, name}                     just after it; its zones get new names
 *     {op: "rename", section, name}                   that line alone
 *     {op: "remove", section} */
bool ini_edit(GString *file, const json_t *edit, struct error *error);
