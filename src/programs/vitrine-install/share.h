/* Takes a folder into the store, and links the files that an installed show has already. */
#pragma once

#include "programs/vitrine-install/job.h"
#include "store/store.h"

/* Fills `folder` from `source`. `kin` is left as it is, or set to a generation that gave files. */
bool share_folder(struct job *job, const char *source, const char *folder,
		  const GPtrArray *generations, const struct generation **kin);
