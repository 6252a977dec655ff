/* The shows that a new one may start from. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct template
{
	const char *name, *title, *summary;
	const char *folder; /* for path_installed(); read it through template_files() */
};

struct template_file {
	char *name;   /* within the show */
	char *source; /* a real path, which may lie in another template */
};

/* The default comes first, and the last has no name. */
extern const struct template templates[];

/* Of struct template_file, or NULL. show.ini is last, so that a copy that has one is whole. */
GArray *template_files(const char *name, struct error *error);
