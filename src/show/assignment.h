/* NAME.KEY=VALUE, from --set or from `ctl set`. */
#pragma once

#include "show/show.h"
#include "show/unit.h"

struct assignment {
	char *name, *key, *text;
	int scene; /* the index of the scene or zone that it names, or -1 */
};

/* The show, which may be NULL, tells where a name with dots or "=" in it ends. */
void assignment_init(struct assignment *assignment, const char *raw, const struct show *show);
void assignment_finish(struct assignment *assignment);
#define auto_assignment __attribute__((cleanup(assignment_finish)))

/* The section of unit.ini that it is for, or NULL. Where a scene has that name, the key decides. */
struct settings *assignment_section(const struct assignment *assignment, struct unit *unit);
/* As show_override(). */
const struct show *assignment_apply(const struct assignment *assignment, const struct show *show,
				    struct error *error);
