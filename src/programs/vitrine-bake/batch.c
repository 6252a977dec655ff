#include "programs/vitrine-bake/batch.h"

#include <stdio.h>
#include <unistd.h>

#include "base/member.h"
#include "base/path.h"
#include "media/media.h"
#include "programs/vitrine-bake/capture.h"
#include "scenes/site/source.h"

/* That are tried for a page, since each of its states may link to more. */
enum { MOST_ENDINGS = 4 * BAKED_MOST_STATES };

/* A page at one size. */
struct item {
	char *path;
	enum document_part part;
	struct place place;
	struct loaf *loaf;        /* NULL unless it is being baked */
	GHashTable *endings;      /* that have been asked for */
	GHashTable *plain;        /* those that only scroll it */
	GHashTable *fingerprints; /* of its states */
	int tried;
};

struct errand {
	struct item *item;
	char *ending;
};

struct batch {
	struct layer_env env;
	sd_event *loop;
	struct browser *browser;
	GPtrArray *items;
	GHashTable *by_key;
	GQueue errands;
	bool failed, stopped;
};

static void ignore(G_GNUC_UNUSED void *host)
{
}

static bool has_any_scene(G_GNUC_UNUSED void *host, G_GNUC_UNUSED const char *scene)
{
	return true;
}

static GHashTable *set_of_texts(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void destroy_item(void *data)
{
	struct item *item = data;
	g_clear_pointer(&item->loaf, loaf_destroy);
	g_hash_table_unref(item->endings);
	g_hash_table_unref(item->plain);
	g_hash_table_unref(item->fingerprints);
	g_free(item->path);
	g_free(item);
}

struct batch *batch_create(const char *folder)
{
	static const struct layer_host CALLS = {.has_scene = has_any_scene, .wake = ignore};
	struct batch *batch = g_new(struct batch, 1);
	*batch = (struct batch){{.folder = folder, .calls = &CALLS},
				.items = g_ptr_array_new_with_free_func(destroy_item),
				.by_key = set_of_texts()};
	sd_event_new(&batch->loop);
	batch->env.media = media_create(batch->loop, NULL, ignore, NULL);
	batch->env.worker = worker_create(batch->loop);
	return batch;
}

void batch_destroy(struct batch *batch)
{
	worker_destroy(batch->env.worker);
	media_destroy(batch->env.media);
	sd_event_unref(batch->loop);
	g_hash_table_unref(batch->by_key);
	g_ptr_array_unref(batch->items);
	g_free(batch);
}

static const char *name_of(const struct batch *batch, const struct item *item)
{
	return source_name(batch->env.folder, item->path);
}

static void fail(struct batch *batch, struct item *item, const char *cause)
{
	fprintf(stderr, "vitrine: %s: not baked: %s\n", name_of(batch, item), cause);
	g_clear_pointer(&item->loaf, loaf_destroy);
	batch->failed = true;
}

/* Following links. */

static void add_errand(struct batch *batch, struct item *item, const char *ending)
{
	if (g_hash_table_add(item->endings, g_strdup(ending)))
		g_queue_push_tail(
			&batch->errands,
			g_memdup2(&(struct errand){item, g_strdup(ending)}, sizeof(struct errand)));
}

static struct item *find_item(struct batch *batch, const char *path, enum document_part part,
			      struct place place)
{
	g_autofree char *key =
		g_strdup_printf("%d %d %d %s", part, place.width, place.height, path);
	struct item *item = g_hash_table_lookup(batch->by_key, key);
	if (item)
		return item;
	item = g_new(struct item, 1);
	*item = (struct item){g_strdup(path),
			      part,
			      place,
			      .endings = set_of_texts(),
			      .plain = set_of_texts(),
			      .fingerprints = set_of_texts()};
	g_ptr_array_add(batch->items, item);
	g_hash_table_insert(batch->by_key, g_steal_pointer(&key), item);
	add_errand(batch, item, "");
	return item;
}

void batch_add(struct batch *batch, const char *path, enum document_part part, struct place place)
{
	find_item(batch, path, part, place);
}

static void follow_links(struct batch *batch, struct item *item, const struct document *document)
{
	g_autofree char *directory = g_path_get_dirname(item->path);
	for (unsigned i = 0; i < document->references->len; i++) {
		const struct reference *link = document_reference(document, i);
		if (link->kind != REFERENCE_PAGE || link->outside)
			continue;
		g_autofree char *path =
			*link->address ? source_find_page(batch->env.folder, directory,
							  link->address, &(struct error){0})
				       : g_strdup(item->path);
		const char *ending = link->written + strcspn(link->written, "?#");
		if (path && (*link->address || item->loaf))
			add_errand(batch, find_item(batch, path, DOCUMENT_PAGE, item->place),
				   g_str_equal(ending, "#") ? "" : ending);
	}
}

static void follow_spots(struct batch *batch, struct item *item, const json_t *state)
{
	struct document *document = document_create("");
	size_t i, j;
	const json_t *layer, *spot;
	json_array_foreach (json_object_get(state, "layers"), i, layer)
		json_array_foreach (json_object_get(layer, "spots"), j, spot)
			if (!member_is_true(spot, "clip"))
				document_add_reference(document, REFERENCE_PAGE,
						       member_text(spot, "address"));
	follow_links(batch, item, document);
	document_destroy(document);
}

/* Returns whether it is to be baked. One that the reader refuses may be a browser's to show. */
static bool read_page(struct batch *batch, struct item *item)
{
	struct source *source = source_load(&batch->env, batch->env.worker, item->path, item->part);
	while (!source_advance(source))
		sd_event_run(batch->loop, UINT64_MAX);
	const struct document *document = source_document(source);
	bool styled = item->part == DOCUMENT_PAGE && source_is_html(item->path) &&
		      (!document || document->styling != STYLING_NONE);
	if (document && !styled)
		follow_links(batch, item, document);
	source_destroy(source);
	return styled;
}

/* Baking. */

static bool has_browser(struct batch *batch)
{
	struct error error;
	if (batch->browser && !browser_is_alive(batch->browser))
		g_clear_pointer(&batch->browser, browser_end);
	if (!batch->browser && !(batch->browser = browser_start(&error))) {
		fprintf(stderr, "vitrine: %s\n", error.text);
		batch->failed = batch->stopped = true;
	}
	return !batch->stopped;
}

static void bake_state(struct batch *batch, struct item *item, const char *ending)
{
	struct tab_spec spec = {batch->env.folder, name_of(batch, item), ending,
				item->place.language, item->loaf};
	struct error error;
	json_auto_t *report = capture_state(batch->browser, &spec, item->fingerprints, &error);
	if (!report) {
		fail(batch, item, error.text);
		return;
	}
	size_t i;
	const json_t *anchor;
	json_array_foreach (json_object_get(report, "plain"), i, anchor)
		if (*ending != '#')
			g_hash_table_add(item->plain,
					 g_strdup_printf("%.*s#%s", (int)strcspn(ending, "#"),
							 ending, json_string_value(anchor) ?: ""));
	follow_spots(batch, item, json_object_get(report, "state"));
}

static void run_errand(struct batch *batch, struct item *item, const char *ending)
{
	if (!*ending && read_page(batch, item))
		item->loaf = loaf_create(item->place.width, item->place.height);
	g_autofree char *unescaped = g_uri_unescape_string(ending, NULL);
	if (!item->loaf || g_hash_table_contains(item->plain, unescaped ?: ending))
		return;
	/* A state has been turned away, and that noted. */
	if (g_hash_table_size(item->fingerprints) > BAKED_MOST_STATES)
		return;
	if (item->tried++ >= MOST_ENDINGS)
		loaf_note(item->loaf, "past %d of its links, the rest only scroll it",
			  MOST_ENDINGS);
	else if (has_browser(batch))
		bake_state(batch, item, ending);
}

/* Writing. */

/* A link among the folders could lead the file out of the show. */
static bool make_folder(const char *show, const char *name, struct error *error)
{
	g_auto(GStrv) parts = g_strsplit(name, "/", 0);
	g_autoptr(GString) path = g_string_new(show);
	for (char **part = parts; *part; part++) {
		g_string_append_printf(path, "/%s", *part);
		if (g_file_test(path->str, G_FILE_TEST_IS_SYMLINK))
			return error_set(error, "%s is a link, and must be a folder", path->str);
		if (g_mkdir_with_parents(path->str, 0755) < 0)
			return error_set(error, "cannot make %s: %m", path->str);
	}
	return true;
}

static void write_item(struct batch *batch, struct item *item)
{
	struct loaf *loaf = item->loaf;
	g_autofree char *folder = baked_folder_of(name_of(batch, item));
	g_autofree char *path = g_strdup_printf("%s/%s/%dx%d." BAKED_EXTENSION, batch->env.folder,
						folder, loaf->width, loaf->height);
	struct error error;
	size_t size = 0;
	if (make_folder(batch->env.folder, folder, &error)) {
		if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
			remove(path);
		size = loaf_write(loaf, path, &error);
	}
	if (size == 0) {
		fail(batch, item, error.text);
		return;
	}
	size_t states = json_array_size(loaf->states);
	g_autofree char *more = states > 1 ? g_strdup_printf(" in %zu states", states) : NULL;
	printf("%s: baked for %dx%d%s, %.0f pixels long, %zu kB\n", name_of(batch, item),
	       loaf->width, loaf->height, more ?: "",
	       member_number(json_array_get(loaf->states, 0), "height"), (size + 999) / 1000);
	for (size_t i = 0; i < json_array_size(loaf->notes); i++)
		printf("  %s\n", json_string_value(json_array_get(loaf->notes, i)));
}

/* What can never play again: the bakes of pages that have changed or gone. */
static void sweep(const char *show, const char *directory)
{
	g_autoptr(GDir) entries = g_file_test(directory, G_FILE_TEST_IS_SYMLINK)
					  ? NULL
					  : g_dir_open(directory, 0, NULL);
	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(directory, name, NULL);
		sweep(show, path);
		if (path_has_extension(name, BAKED_EXTENSION) && bakes_is_stale(show, path) &&
		    remove(path) == 0)
			printf("%s: stale, and so removed\n", source_name(show, path));
	}
	if (entries)
		rmdir(directory);
}

bool batch_run(struct batch *batch)
{
	for (struct errand *errand; (errand = g_queue_pop_head(&batch->errands)); g_free(errand)) {
		if (!batch->stopped)
			run_errand(batch, errand->item, errand->ending);
		g_free(errand->ending);
	}
	g_clear_pointer(&batch->browser, browser_end);

	int written = 0;
	for (unsigned i = 0; i < batch->items->len && !batch->stopped; i++) {
		struct item *item = batch->items->pdata[i];
		written += item->loaf != NULL;
		if (item->loaf)
			write_item(batch, item);
	}
	if (batch->failed)
		return false;
	g_autofree char *top = g_build_filename(batch->env.folder, BAKED_FOLDER, NULL);
	sweep(batch->env.folder, top);
	if (written == 0)
		puts("no styled pages, so nothing to bake");
	return true;
}
