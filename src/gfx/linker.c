#include "gfx/linker.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <glib.h>

#include "base/alarm.h"
#include "process/worker.h"

#define LONGEST_JOB (20 * SECOND)

struct linker {
	sd_event *loop;
	void (*wake)(void *data);
	void *data;
	struct worker *worker;
	sd_event_source *overdue;
	unsigned given, done; /* jobs */
	EGLDisplay display;
	EGLContext shared;
	EGLContext own; /* the thread's */
};

struct job {
	struct linker *linker;
	void (*work)(void *item);
	void (*after)(void *item);
	void *item;
	bool worked;
};

/* A compiler that never ends would keep every later scene loading. Waiting for it instead stops
 * the loop, so that the watchdog restarts the player and the crash guard blames the scene. */
static int on_overdue(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED,
		      void *data)
{
	struct linker *linker = data;
	worker_destroy(linker->worker);
	linker->worker = worker_create(linker->loop);
	return 0;
}

struct linker *linker_create(sd_event *loop, void (*wake)(void *data), void *data)
{
	struct linker *linker = g_new(struct linker, 1);
	*linker = (struct linker){loop,
				  wake,
				  data,
				  worker_create(loop),
				  alarm_create(loop, on_overdue, linker),
				  .display = eglGetCurrentDisplay(),
				  .shared = eglGetCurrentContext()};
	return linker;
}

void linker_destroy(struct linker *linker)
{
	if (!linker)
		return;
	worker_destroy(linker->worker);
	sd_event_source_disable_unref(linker->overdue);
	if (linker->own)
		eglDestroyContext(linker->display, linker->own);
	g_free(linker);
}

static void work_in_context(void *data)
{
	static const EGLint gles2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
	struct job *job = data;
	struct linker *linker = job->linker;
	if (!linker->own)
		linker->own =
			eglCreateContext(linker->display, EGL_NO_CONFIG_KHR, linker->shared, gles2);
	job->worked = linker->own &&
		      eglMakeCurrent(linker->display, EGL_NO_SURFACE, EGL_NO_SURFACE, linker->own);
	if (job->worked) {
		job->work(job->item);
		glFinish(); /* only then need another context see the result */
	}
	eglReleaseThread();
}

static void hand_back(void *data)
{
	g_autofree struct job *job = data;
	struct linker *linker = job->linker;
	alarm_set(linker->overdue,
		  ++linker->done < linker->given ? clock_now() + LONGEST_JOB : NEVER);
	if (!job->worked) /* the driver has no second context */
		job->work(job->item);
	job->after(job->item);
	linker->wake(linker->data);
}

unsigned linker_run(struct linker *linker, void (*work)(void *item), void (*after)(void *item),
		    void *item)
{
	if (!linker) {
		work(item);
		after(item);
		return 0;
	}
	if (linker->done == linker->given)
		alarm_set(linker->overdue, clock_now() + LONGEST_JOB);
	struct job job = {linker, work, after, item};
	worker_run(linker->worker, work_in_context, hand_back, g_memdup2(&job, sizeof job));
	return ++linker->given;
}

unsigned linker_jobs_done(const struct linker *linker)
{
	return linker->done;
}
