/* The name that the broker may still know this unit by. It is a record, {"format": 1, "name": ...},
 * so that a unit renamed with the broker out of reach still takes its old status away. */
#pragma once

/* Free with g_free(). NULL if there is none. */
char *former_name_recall(void);
/* NULL forgets it. */
void former_name_keep(const char *name);
