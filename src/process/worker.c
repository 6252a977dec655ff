#include "process/worker.h"

#include <stdbool.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <glib.h>

struct worker {
	GThreadPool *thread; /* started by the first item */
	GAsyncQueue *finished;
	int bell;
	sd_event_source *listener;
};

struct errand {
	void (*work)(void *item);
	void (*after)(void *item);
	void *item;
};

static void run(void *item, void *data)
{
	struct worker *worker = data;
	struct errand *errand = item;
	errand->work(errand->item);
	g_async_queue_push(worker->finished, errand);
	eventfd_write(worker->bell, 1);
}

static void hand_back(struct worker *worker)
{
	for (struct errand *errand; (errand = g_async_queue_try_pop(worker->finished));) {
		errand->after(errand->item);
		g_free(errand);
	}
}

static int on_bell(sd_event_source *source G_GNUC_UNUSED, int fd, uint32_t events G_GNUC_UNUSED,
		   void *worker)
{
	eventfd_read(fd, &(eventfd_t){0});
	hand_back(worker);
	return 0;
}

struct worker *worker_create(sd_event *loop)
{
	struct worker *worker = g_new(struct worker, 1);
	*worker = (struct worker){.finished = g_async_queue_new(),
				  .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
	if (sd_event_add_io(loop, &worker->listener, worker->bell, EPOLLIN, on_bell, worker) < 0)
		g_error("out of file descriptors or memory");
	return worker;
}

void worker_destroy(struct worker *worker)
{
	/* `after` may add more. */
	while (worker->thread) {
		g_thread_pool_free(g_steal_pointer(&worker->thread), false, true);
		hand_back(worker);
	}
	sd_event_source_disable_unref(worker->listener);
	close(worker->bell);
	g_async_queue_unref(worker->finished);
	g_free(worker);
}

void worker_run(struct worker *worker, void (*work)(void *item), void (*after)(void *item),
		void *item)
{
	struct errand errand = {work, after, item};
	/* Exclusive, because GLib's shared threads wake on timers while they are idle. */
	if (!worker->thread)
		worker->thread = g_thread_pool_new(run, worker, 1, true, NULL);
	g_thread_pool_push(worker->thread, g_memdup2(&errand, sizeof errand), NULL);
}
