#include "backend/cec/television.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "backend/cec/links.h"
#include "base/clock.h"
#include "base/problems.h"

#define FRESH_FOR (5 * SECOND)

enum { READ, WRITE };

struct request {
	enum { REQUEST_LIGHT, REQUEST_ORDER, REQUEST_CHECK } type;
	struct connector_id connector;
	bool on;
};

struct news {
	bool is_key;
	struct device_event key;
	struct tv_report report;
};

G_STATIC_ASSERT(sizeof(struct news) <= PIPE_BUF);

/* The thread's own. Two pipes are all that it shares. */
struct talker {
	char *device, *output, *name;
	int requests, news;
	struct links *links;
	struct tv_report told;
};

struct television {
	struct backend_listener listener;
	GThread *thread;
	int requests;
	sd_event_source *news;
	struct connector_id lit;
	int64_t asked_at;
	struct tv_report report;
};

static bool tell(const struct talker *talker, struct news news)
{
	return write(talker->news, &news, sizeof news) == sizeof news;
}

static void tell_key(void *talker, const struct device_event *key)
{
	tell(talker, (struct news){true, *key});
}

static void tell_report(void *data, const struct tv_report *report)
{
	struct talker *talker = data;
	bool same = report->power == talker->told.power &&
		    g_str_equal(report->device, talker->told.device) &&
		    g_str_equal(report->problem.text, talker->told.problem.text);
	if (!same && tell(talker, (struct news){.report = *report}))
		talker->told = *report;
}

static int on_request(sd_event_source *source, int fd, uint32_t events G_GNUC_UNUSED, void *data)
{
	struct talker *talker = data;
	struct request request;
	if (read(fd, &request, sizeof request) != sizeof request)
		return sd_event_exit(sd_event_source_get_event(source), 0);
	if (request.type == REQUEST_LIGHT)
		links_light(talker->links, request.connector);
	else if (request.type == REQUEST_ORDER)
		links_order(talker->links, request.on);
	else
		links_check(talker->links);
	return 0;
}

static void *talk(void *data)
{
	struct talker *talker = data;
	sd_event *loop;
	if (sd_event_new(&loop) < 0 ||
	    sd_event_add_io(loop, NULL, talker->requests, EPOLLIN, on_request, talker) < 0)
		g_error("out of file descriptors or memory");
	talker->links = links_create(loop, (struct links_setup){talker->device, talker->output,
								talker->name, tell_key, tell_report,
								talker});
	sd_event_loop(loop);
	links_destroy(talker->links);
	sd_event_unref(loop);
	close(talker->requests);
	close(talker->news);
	g_free(talker->device);
	g_free(talker->output);
	g_free(talker->name);
	g_free(talker);
	return NULL;
}

static void take_report(struct television *television, const struct tv_report *report)
{
	const struct tv_report *before = &television->report;
	if (report->problem.text[0] && !g_str_equal(report->problem.text, before->problem.text))
		log_problem("%s", report->problem.text);
	if (report->power != before->power && report->power != TV_UNKNOWN)
		log_info("the TV on %s: %s", report->device, tv_power_name(report->power));
	television->report = *report;
}

static int on_news(sd_event_source *source G_GNUC_UNUSED, int fd, uint32_t events G_GNUC_UNUSED,
		   void *data)
{
	struct television *television = data;
	for (struct news news; read(fd, &news, sizeof news) == sizeof news;)
		if (news.is_key)
			television->listener.input(television->listener.data, &news.key);
		else
			take_report(television, &news.report);
	return 0;
}

struct television *television_create(sd_event *loop, const struct backend_config *config,
				     const struct backend_listener *listener)
{
	struct television *television = g_new0(struct television, 1);
	int requests[2], news[2];
	if (pipe2(requests, O_CLOEXEC | O_NONBLOCK) < 0 ||
	    pipe2(news, O_CLOEXEC | O_NONBLOCK) < 0 ||
	    sd_event_add_io(loop, &television->news, news[READ], EPOLLIN, on_news, television) < 0)
		g_error("out of file descriptors or memory");
	sd_event_source_set_io_fd_own(television->news, true);
	television->listener = *listener;
	television->requests = requests[WRITE];
	struct talker talker = {g_strdup(config->cec_device), g_strdup(config->output),
				g_strdup(config->unit_name), requests[READ], news[WRITE]};
	television->thread = g_thread_new("cec", talk, g_memdup2(&talker, sizeof talker));
	return television;
}

void television_destroy(struct television *television)
{
	if (!television)
		return;
	close(television->requests);
	g_thread_join(television->thread);
	sd_event_source_disable_unref(television->news);
	g_free(television);
}

static bool send_request(struct television *television, struct request request)
{
	television->asked_at = clock_now();
	return write(television->requests, &request, sizeof request) == sizeof request;
}

void television_light(struct television *television, struct connector_id lit)
{
	if (television && lit.id && !connector_id_same(lit, television->lit) &&
	    send_request(television, (struct request){REQUEST_LIGHT, lit}))
		television->lit = lit;
}

void television_switch(struct television *television, bool on)
{
	if (television && !send_request(television, (struct request){REQUEST_ORDER, .on = on}))
		log_problem("the TV was not switched: its CEC adapter has hung");
}

void television_describe(struct television *television, json_t *status, GPtrArray *problems)
{
	json_object_set_new(status, "tv",
			    television ? tv_report_describe(&television->report) : json_null());
	if (!television)
		return;
	if (television->report.problem.text[0])
		problems_note(problems, television->report.problem.text);
	if (clock_now() - television->asked_at > FRESH_FOR)
		send_request(television, (struct request){REQUEST_CHECK});
}
