#include "programs/vitrine-fleet/inquiries.h"

#include "base/clock.h"
#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-fleet/audience.h"
#include "programs/vitrine-fleet/bounded.h"
#include "web/access.h"

enum { MOST_INQUIRIES = 4, MOST_BYTES = 64 << 20, BYTES_AT_ONCE = 1 << 20 };
#define LASTS (300 * SECOND)

struct inquiry {
	char *id;
	int64_t ends;
	json_t *answers, *answered; /* in their order, and a set of names */
	size_t bytes;
};

struct inquiries {
	const struct host *host;
	struct broker *broker;
	const struct roster *roster;
	GQueue open; /* the oldest first */
};

struct inquiries *inquiries_create(const struct host *host, struct broker *broker,
				   const struct roster *roster)
{
	return g_memdup2(&(struct inquiries){host, broker, roster}, sizeof(struct inquiries));
}

void inquiries_sweep(struct inquiries *inquiries)
{
	for (struct inquiry *oldest;
	     (oldest = g_queue_peek_head(&inquiries->open)) &&
	     (inquiries->open.length > MOST_INQUIRIES || clock_now() > oldest->ends);) {
		g_free(oldest->id);
		json_decref(oldest->answers);
		json_decref(oldest->answered);
		g_free(g_queue_pop_head(&inquiries->open));
	}
}

static bool only_asks(const json_t *request)
{
	const char *verb = member_text(request, "verb");
	return g_str_equal(verb, verbs[VERB_VISITS].name)
		       ? g_regex_match_simple("^(\\d{4}-\\d\\d|undated)\\z",
					      member_text(request, "argument"), 0, 0)
		       : g_str_equal(verb, verbs[VERB_CONFIGURE].name) &&
				 !json_object_get(request, "argument");
}

json_t *inquiries_ask(struct inquiries *inquiries, const json_t *request, struct error *error)
{
	const char *to = member_text(request, "to");
	g_autofree char *topic = audience_topic(inquiries->host, to);
	if (!topic || !only_asks(request)) {
		error_set(error,
			  "a question is visits with a month, or configure with no argument");
		return NULL;
	}
	struct inquiry inquiry = {access_make_secret(), clock_now() + LASTS, json_array(),
				  json_object()};
	g_queue_push_tail(&inquiries->open, g_memdup2(&inquiry, sizeof inquiry));
	inquiries_sweep(inquiries);
	json_auto_t *message =
		json_pack("{ss ss ss*}", "id", inquiry.id, "verb", member_text(request, "verb"),
			  "argument", member_text_or_null(request, "argument"));
	broker_send_json(inquiries->broker, topic, message, (struct delivery){0});

	json_auto_t *names = roster_reach(inquiries->roster, to);
	json_t *asked = json_array(), *absent = json_array(), *name;
	size_t i;
	json_array_foreach (names, i, name)
		json_array_append(
			roster_is_away(inquiries->roster, json_string_value(name)) ? absent : asked,
			name);
	return json_pack("{ss so so}", "id", inquiry.id, "asked", asked, "absent", absent);
}

static struct inquiry *find(const struct inquiries *inquiries, const char *id)
{
	for (const GList *each = inquiries->open.head; each; each = each->next)
		if (g_str_equal(((struct inquiry *)each->data)->id, id))
			return each->data;
	return NULL;
}

void inquiries_hear(struct inquiries *inquiries, const char *name, const json_t *reply)
{
	struct inquiry *inquiry = find(inquiries, member_text(reply, "id"));
	if (!inquiry || !roster_has(inquiries->roster, name) ||
	    json_object_get(inquiry->answered, name))
		return;
	json_object_set(inquiry->answered, name, json_true());
	/* As text, whose size is known. */
	g_autofree char *text = reply_is_ok(reply) ? json_dumps(reply, JSON_COMPACT) : NULL;
	bool fits = text && inquiry->bytes + strlen(text) <= MOST_BYTES;
	inquiry->bytes += fits ? strlen(text) : 0;
	json_t *value =
		fits   ? json_string(text)
		: text ? json_string("the answers are over 64 MiB in all; ask a smaller group")
		       : bounded_text(json_array_get(json_object_get(reply, "errors"), 0),
				      MOST_CAUSE_BYTES);
	json_array_append_new(inquiry->answers,
			      json_pack("{ss so}", "name", name, fits ? "text" : "cause",
					value ? value : json_string("its answer cannot be read")));
}

json_t *inquiries_answers(const struct inquiries *inquiries, const char *id, size_t first)
{
	const struct inquiry *inquiry = find(inquiries, id);
	json_t *some = inquiry ? json_array() : NULL;
	for (size_t bytes = 0;
	     inquiry && first < json_array_size(inquiry->answers) && bytes < BYTES_AT_ONCE;
	     first++) {
		json_t *answer = json_array_get(inquiry->answers, first);
		json_array_append(some, answer);
		bytes += json_string_length(json_object_get(answer, "text"));
	}
	return some;
}
