#include "media/media.h"

#include "media/job.h"
#include "media/pyramids.h"
#include "media/saver.h"
#include "process/worker.h"
#include "wire/budget.h"

enum { BYTES_A_FRAME = 1 << 20 };

struct media {
	sd_event *loop;
	struct gfx *gfx;
	void (*wake)(void *);
	void *data;
	struct jobs *jobs;
	struct pyramids *pyramids;
	struct saver *saver;
	GHashTable *shared;
	GQueue uploads, links;
	bool has_uploaded;
	struct buffer_maker scanout;
	struct speaker *speaker;
};

struct media *media_create(sd_event *loop, struct gfx *gfx, void (*wake)(void *), void *data)
{
	struct media *media = g_new(struct media, 1);
	*media = (struct media){sd_event_ref(loop), gfx, wake, data};
	media->jobs = jobs_create(loop, wake, data);
	media->saver = saver_create(loop);
	media->shared = g_hash_table_new(g_bytes_hash, g_bytes_equal);
	return media;
}

void media_destroy(struct media *media)
{
	if (!media)
		return;
	saver_destroy(media->saver); /* which may still hold pictures */
	g_hash_table_unref(media->shared);
	pyramids_destroy(media->pyramids);
	jobs_destroy(media->jobs);
	sd_event_unref(media->loop);
	g_free(media);
}

bool media_upload(struct media *media, bool all)
{
	media->has_uploaded = media->uploads.head;
	for (size_t sent = 0; media->uploads.head && (all || sent < BYTES_A_FRAME);) {
		struct media_upload *upload = media->uploads.head->data;
		sent += upload->send(upload->data, all ? SIZE_MAX : BYTES_A_FRAME - sent);
	}
	return media->uploads.head;
}

GQueue *media_links(struct media *media)
{
	return &media->links;
}

bool media_has_uploaded(const struct media *media)
{
	return media->has_uploaded;
}

bool media_is_queueing(const struct media *media)
{
	return jobs_are_queueing(media->jobs);
}

bool media_is_decoding(const struct media *media)
{
	return jobs_are_decoding(media->jobs);
}

void media_add_upload(struct media *media, struct media_upload *upload)
{
	g_queue_push_tail(&media->uploads, upload);
}

void media_drop_upload(struct media *media, struct media_upload *upload)
{
	g_queue_remove(&media->uploads, upload);
}

struct saver *media_saver(const struct media *media)
{
	return media->saver;
}

sd_event *media_loop(const struct media *media)
{
	return media->loop;
}

struct gfx *media_gfx(const struct media *media)
{
	return media->gfx;
}

void media_set_scanout(struct media *media, struct buffer_maker maker)
{
	media->scanout = maker;
}

struct buffer_maker media_scanout(const struct media *media)
{
	return media->scanout;
}

void media_set_speaker(struct media *media, struct speaker *speaker)
{
	media->speaker = speaker;
}

void media_work_in_bulk(struct media *media)
{
	jobs_work_in_bulk(media->jobs);
}

struct speaker *media_speaker(const struct media *media)
{
	return media->speaker;
}

void media_wake(struct media *media)
{
	if (media->wake)
		media->wake(media->data);
}

GHashTable *media_shared(const struct media *media)
{
	return media->shared;
}

struct job *job_start(struct media *media, const struct job_spec *spec)
{
	return jobs_add(media->jobs, spec);
}

void media_run(struct media *media, void (*work)(void *), void (*after)(void *), void *item)
{
	worker_run(jobs_reader(media->jobs), work, after, item);
}

struct pyramids *media_pyramids(struct media *media)
{
	return media->pyramids = media->pyramids ?: pyramids_create(media->loop);
}

int64_t media_spare_memory(void)
{
	return (int64_t)budget_size() / 3;
}
