#include "media/saver.h"

#include "base/problems.h"
#include "media/album.h"
#include "process/worker.h"

struct saver {
	struct worker *worker;
	GHashTable *problems; /* by the name of the scene */
};

struct errand {
	struct saver *saver;
	struct saving saving;
	GStringChunk *texts;
	bool tried, saved;
	struct error error;
};

struct saver *saver_create(sd_event *loop)
{
	struct saver saver = {worker_create(loop),
			      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
	return g_memdup2(&saver, sizeof saver);
}

void saver_destroy(struct saver *saver)
{
	worker_destroy(saver->worker);
	g_hash_table_unref(saver->problems);
	g_free(saver);
}

static void save(void *item)
{
	struct errand *errand = item;
	const struct saving *saving = &errand->saving;
	struct image image = saving->develop(saving->data);
	if (!image.rgba)
		return;
	errand->tried = true;
	struct blob png = {0};
	png.bytes = image_encode_png(&image, &png.size, &errand->error);
	g_free(image.rgba);
	g_autofree char *path =
		album_path(saving->kind, saving->title, saving->untitled, saving->scene, "png");
	errand->saved = png.bytes && album_save(path, &png, saving->quota, &errand->error);
	g_free(png.bytes);
}

static void after_saving(void *item)
{
	struct errand *errand = item;
	const struct saving *saving = &errand->saving;
	if (errand->saved) {
		g_hash_table_remove(errand->saver->problems, saving->scene);
	} else if (errand->tried) {
		char *problem = g_strdup_printf("%s: %s", saving->excuse, errand->error.text);
		log_problem("%s", problem);
		g_hash_table_insert(errand->saver->problems, g_strdup(saving->scene), problem);
	}
	saving->release(saving->data);
	g_string_chunk_free(errand->texts);
	g_free(errand);
}

void saver_add(struct saver *saver, struct saving saving)
{
	GStringChunk *texts = g_string_chunk_new(256);
	const char **borrowed[] = {&saving.kind, &saving.title, &saving.untitled, &saving.scene,
				   &saving.excuse};
	for (size_t i = 0; i < G_N_ELEMENTS(borrowed); i++)
		*borrowed[i] = g_string_chunk_insert(texts, *borrowed[i] ?: "");
	struct errand errand = {saver, saving, texts};
	worker_run(saver->worker, save, after_saving, g_memdup2(&errand, sizeof errand));
}

void saver_list_problems(const struct saver *saver, GPtrArray *problems)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, saver->problems);
	for (void *problem; g_hash_table_iter_next(&each, NULL, &problem);)
		problems_note(problems, problem);
}
