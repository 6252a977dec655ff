/* Finds the show among what was sent, which is often a folder or two deep, and has company. */
#pragma once

#include "programs/vitrine-install/job.h"

/* The show's folder, which is `folder` or lies in it; free it with g_free(). What is left out is
 * named in the job's warnings. NULL if there is no show, or more than one. */
char *find_show(struct job *job, const char *folder);
