/* The installed shows as the player knows them: which comes first, and which are damaged. */
#pragma once

#include "player/installer.h"
#include "show/show.h"

struct shelf;

struct shelf_listener {
	const struct show *(*load)(void *data, const char *path);
	void (*damage_changed)(void *data);
	void *data;
};

/* `screen` is as for installer_create(). */
struct shelf *shelf_create(sd_event *loop, const struct rect *screen,
			   struct shelf_listener listener);
/* Takes NULL. */
void shelf_destroy(struct shelf *shelf);

/* Looks at the store again. */
void shelf_read(struct shelf *shelf);
/* The first whole show; else the first that can be read; else one with only an error. With nothing
 * installed, the demo. Gives its path, to be freed with g_free(), and lists what it passed over. */
const struct show *shelf_choose(struct shelf *shelf, char **path, GPtrArray *problems);
/* Has every installed file read, in the background, and what is no longer needed removed. */
void shelf_verify(struct shelf *shelf);
/* An install or a rollback is about to change all that is known. One that `shares` the installed
 * files gives no reason to read them again. Returns whether they may be taken on trust. */
bool shelf_begin_change(struct shelf *shelf, bool shares);

/* Goes up by one with every install and rollback. */
int64_t shelf_changes(const struct shelf *shelf);
/* The first generation's number. */
int shelf_first(const struct shelf *shelf);
/* What people know the first generation (0) or the second (1) by; NULL if there is none. */
const char *shelf_title(struct shelf *shelf, unsigned index);
bool shelf_can_roll_back(const struct shelf *shelf);
bool shelf_is_verifying(const struct shelf *shelf);
void shelf_list_problems(const struct shelf *shelf, GPtrArray *problems);
