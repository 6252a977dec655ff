/* The page that answers to another, in a site's translation. */
#pragma once

/* What differs between the two home pages, in folder or name, is made to differ in `path` too.
 * All are real paths within the show's `folder`. NULL if there is no such file; else free it. */
char *twin_find(const char *folder, const char *old_home, const char *new_home, const char *path);
