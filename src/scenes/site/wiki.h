/* Finding a file by its name alone, in whichever of the show's folders it lies, as Obsidian does.
 */
#pragma once

#include <stdbool.h>

/* Its path from `folder`, with a leading slash; or NULL. `name` may begin with some of that path,
 * and lack ".md". One in `directory` is preferred, and then the nearest to the top. Blocks. The
 * folders are listed again for a miss, unless `*listed`, which is then set. */
char *wiki_find(const char *folder, const char *directory, const char *name, bool *listed);
