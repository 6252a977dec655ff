/* An order goes to the finder. If the vault lacks its pyramid it joins a build, which in its turn
 * gets a draft from the keeper, has vitrine-load fill that, and takes it back to the keeper. Then
 * its orders go to the finder again. */
#include "media/pyramids.h"

#include <string.h>
#include <unistd.h>

#include <glib.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/log.h"
#include "media/helper.h"
#include "media/vault.h"
#include "process/worker.h"
#include "wire/tiles.h"

/* With no progress, as while a progressive JPEG is read whole. A hang is known much sooner. */
#define DEADLINE (600 * SECOND)
enum { MOST_TRIES = 2, MOST_BUILDS_AN_ORDER = 3 };

struct pyramids {
	sd_event *loop;
	struct worker *finder, *keeper;
	GQueue builds;
	struct build *running;
	bool closing;
};

struct order {
	struct pyramids *pyramids;
	char *path;
	enum order_kind kind;
	struct order_listener listener;
	bool cancelled;
	int builds;
	struct build *build; /* NULL while it is with the finder */

	int picture, pyramid;
	struct vault_name identity;
	struct error problem;
};

enum outcome { BUILT, REFUSED, CRAMPED, UNLUCKY };

struct build {
	struct pyramids *pyramids;
	char *path;
	int picture, tries;
	GQueue orders;
	struct vault_draft draft;
	struct helper *helper;
	atomic_bool cancelled;
	float progress;
	enum outcome outcome;
	struct error problem;
};

static void end_order(struct order *order, int file, const char *problem)
{
	if (!order->cancelled)
		order->listener.delivered(order->listener.data, file, problem);
	close_file(&order->picture);
	close_file(&order->pyramid);
	g_free(order->path);
	g_free(order);
}

static void find(void *data)
{
	struct order *order = data;
	close_file(&order->picture);
	order->picture = helper_open(order->path, &order->problem);
	if (order->picture < 0 || order->kind == ORDER_ITSELF)
		return;
	order->identity = vault_identify(order->picture);
	if (order->kind == ORDER_AFRESH && !order->builds)
		vault_discard(&order->identity);
	order->pyramid = vault_find(&order->identity);
}

static void after_finding(void *data);
static void advance(struct pyramids *pyramids);

static void end_build(struct build *build)
{
	struct pyramids *pyramids = build->pyramids;
	g_queue_remove(&pyramids->builds, build);
	for (struct order *order; (order = g_queue_pop_head(&build->orders));) {
		order->build = NULL;
		if (build->outcome == BUILT || build->cancelled)
			worker_run(pyramids->finder, find, after_finding, order);
		else
			end_order(order, -1, build->problem.text);
	}
	close(build->picture);
	g_free(build->path);
	g_free(build);
}

static void settle(void *data)
{
	struct build *build = data;
	if (build->outcome != BUILT || build->cancelled)
		vault_abandon(&build->draft);
	else if (build->draft.file >= 0 &&
		 !vault_commit(&build->draft, build->picture, &build->problem))
		build->outcome = REFUSED;
	if (build->outcome == CRAMPED && vault_clear_out())
		build->outcome = UNLUCKY;
}

static void after_settling(void *data)
{
	struct build *build = data;
	struct pyramids *pyramids = build->pyramids;
	pyramids->running = NULL;
	if (build->outcome == UNLUCKY && build->tries < MOST_TRIES && !build->cancelled)
		log_info("%s: %s; trying again", build->path, build->problem.text);
	else
		end_build(build);
	advance(pyramids);
}

static void conclude(struct build *build)
{
	g_clear_pointer(&build->helper, helper_destroy);
	worker_run(build->pyramids->keeper, settle, after_settling, build);
}

static void on_ended(void *data, const char *cause)
{
	struct build *build = data;
	build->outcome = UNLUCKY;
	error_set(&build->problem, "%s", cause);
	conclude(build);
}

static void note_progress(struct build *build, const struct wire_message *message)
{
	float progress;
	memcpy(&progress, message->bytes, sizeof progress);
	if (!(progress > build->progress && progress <= 1))
		return;
	build->progress = progress;
	helper_set_deadline(build->helper, DEADLINE);
	for (const GList *link = build->orders.head; link; link = link->next) {
		const struct order *order = link->data;
		order->listener.progressed(order->listener.data);
	}
}

static void on_message(void *data, struct wire_message *message)
{
	struct build *build = data;
	if (message->type == PYRAMID_PROGRESS && message->size == sizeof(float)) {
		note_progress(build, message);
	} else if (message->type == PYRAMID_CRAMPED) {
		build->outcome = CRAMPED;
	} else {
		error_set(&build->problem, "%s", message->bytes);
		if (message->type != WIRE_RESULT && build->outcome != CRAMPED)
			build->outcome = message->type == WIRE_CROWDED ? UNLUCKY : REFUSED;
		conclude(build);
	}
}

static void begin(void *data)
{
	struct build *build = data;
	bool begun = vault_begin(&build->draft, build->picture, &build->cancelled, &build->problem);
	build->outcome = begun ? BUILT : REFUSED;
	lseek(build->picture, 0, SEEK_SET); /* a first try has moved it */
}

static void after_beginning(void *data)
{
	struct build *build = data;
	const struct helper_spec spec = {"vitrine-load", true, on_message, on_ended, build};
	if (build->draft.file >= 0 && !build->cancelled &&
	    !(build->helper = helper_start(build->pyramids->loop, &spec, &build->problem)))
		build->outcome = REFUSED;
	if (!build->helper) {
		conclude(build);
		return;
	}
	struct pyramid_request request = {build->draft.most_bytes};
	helper_set_deadline(build->helper, DEADLINE);
	helper_send(build->helper, WIRE_REQUEST, &request, sizeof request,
		    (int[]){build->picture, build->draft.file}, 2);
}

/* One that a scene waits for goes first. */
static void advance(struct pyramids *pyramids)
{
	if (pyramids->running || pyramids->closing || !pyramids->builds.head)
		return;
	const GList *link = pyramids->builds.head;
	while (link->next && !((struct build *)link->data)->orders.head)
		link = link->next;
	struct build *build = pyramids->running = link->data;
	build->tries++;
	build->progress = 0;
	worker_run(pyramids->keeper, begin, after_beginning, build);
}

static void cancel_build(struct build *build)
{
	build->cancelled = true;
	if (build->helper)
		conclude(build);
	else if (build != build->pyramids->running)
		end_build(build);
}

/* A build of what the file held before is of no more use. */
static struct build *build_for(struct order *order)
{
	struct pyramids *pyramids = order->pyramids;
	for (const GList *link = pyramids->builds.head, *next; link; link = next) {
		struct build *build = link->data;
		next = link->next;
		if (!build->cancelled &&
		    g_str_equal(build->draft.identity.text, order->identity.text))
			return build;
		if (g_str_equal(build->path, order->path))
			cancel_build(build);
	}
	struct build *build = g_new(struct build, 1);
	*build = (struct build){pyramids, g_strdup(order->path), order->picture,
				.draft = {order->identity, .file = -1}};
	order->picture = -1;
	g_queue_push_tail(&pyramids->builds, build);
	return build;
}

static void after_finding(void *data)
{
	struct order *order = data;
	if (order->cancelled || order->picture < 0) {
		end_order(order, -1, order->problem.text);
	} else if (order->pyramid >= 0 || order->kind == ORDER_ITSELF) {
		end_order(order, order->kind == ORDER_ITSELF ? order->picture : order->pyramid,
			  NULL);
	} else if (++order->builds > MOST_BUILDS_AN_ORDER) {
		end_order(order, -1, "the file keeps changing, or its tiles cannot be kept");
	} else {
		order->build = build_for(order);
		g_queue_push_tail(&order->build->orders, order);
		order->listener.progressed(order->listener.data);
		advance(order->pyramids);
	}
}

struct order *order_place(struct pyramids *pyramids, const char *path, enum order_kind kind,
			  struct order_listener listener)
{
	struct order *order = g_new(struct order, 1);
	*order = (struct order){pyramids, g_strdup(path), kind,
				listener, .picture = -1,  .pyramid = -1};
	worker_run(pyramids->finder, find, after_finding, order);
	return order;
}

void order_cancel(struct order *order)
{
	if (!order)
		return;
	order->cancelled = true;
	if (order->build) {
		g_queue_remove(&order->build->orders, order);
		end_order(order, -1, NULL);
	}
}

float order_progress(const struct order *order)
{
	return order->build ? order->build->progress : -1;
}

struct pyramids *pyramids_create(sd_event *loop)
{
	struct pyramids pyramids = {loop, worker_create(loop), worker_create(loop)};
	return g_memdup2(&pyramids, sizeof pyramids);
}

void pyramids_destroy(struct pyramids *pyramids)
{
	if (!pyramids)
		return;
	pyramids->closing = true;
	for (const GList *link = pyramids->builds.head, *next; link; link = next) {
		next = link->next;
		cancel_build(link->data);
	}
	worker_destroy(pyramids->keeper);
	worker_destroy(pyramids->finder);
	g_free(pyramids);
}
