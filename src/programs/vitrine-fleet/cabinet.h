/* The folder in which one fleet keeps its records and zips. Each broker and prefix has its own. */
#pragma once

#include "web/host.h"

struct cabinet;

/* Fails if another process has it open. */
struct cabinet *cabinet_open(const struct host *host, struct error *error);
/* Free with g_free(). */
char *cabinet_path(const struct cabinet *cabinet, const char *name);
/* The names that fit a pattern such as "*.zip"; free with g_strfreev(). */
char **cabinet_list(const struct cabinet *cabinet, const char *pattern);

/* `*record` is NULL if it is missing or damaged. Only a later format is a failure. */
bool cabinet_load(struct cabinet *cabinet, const char *name, json_t **record, struct error *error);
/* Adds the format's number. */
bool cabinet_save(struct cabinet *cabinet, const char *name, json_t *record, struct error *error);
void cabinet_remove(struct cabinet *cabinet, const char *name);
/* Appends a text for each record that was damaged, or could not be saved. */
void cabinet_list_problems(const struct cabinet *cabinet, json_t *problems);
