#include "visits/counts.h"

#include <glib.h>
#include <stdbool.h>

/* For the screen's row and the other scenes', on the few days that one table can meet. */
enum { SPARE_ROWS = 16 };

static size_t size_for(int rows)
{
	return sizeof(struct count_table) + rows * sizeof(struct count_row);
}

/* Rows are left unwritten, so they take no memory until they are used. */
struct count_table *count_table_create(int most_scenes)
{
	struct count_table *table = g_malloc(size_for(most_scenes + SPARE_ROWS));
	*table = (struct count_table){0, most_scenes};
	return table;
}

struct count_table *count_table_copy(const struct count_table *table)
{
	return g_memdup2(table, size_for(table->length));
}

/* With no room left at all, the day is let go before the count is. */
static struct count_row *find_row(struct count_table *table, int day, const char *scene)
{
	bool full = table->length == table->most_scenes + SPARE_ROWS;
	for (int i = table->length - 1; i >= 0; i--)
		if ((table->rows[i].day == day || full) &&
		    strncmp(table->rows[i].scene, scene, SCENE_NAME_SIZE - 1) == 0)
			return &table->rows[i];
	return full ? &table->rows[table->length - 1] : NULL;
}

void count_table_add(struct count_table *table, int day, const char *scene, struct usage counts,
		     int64_t now)
{
	struct count_row *row = find_row(table, day, scene);
	if (!row && *scene && table->length >= table->most_scenes)
		row = find_row(table, day, scene = OTHER_SCENES);
	if (!row) {
		row = &table->rows[table->length++];
		*row = (struct count_row){day, now};
		g_strlcpy(row->scene, scene, sizeof row->scene);
	}
	usage_add(&row->counts, counts);
}
