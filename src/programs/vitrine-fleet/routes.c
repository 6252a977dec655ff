#include "programs/vitrine-fleet/routes.h"

#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-fleet/audience.h"
#include "programs/vitrine-fleet/parcel.h"
#include "programs/vitrine-fleet/setting.h"
#include "show/configurable.h"
#include "web/jobs.h"

/* Whatever is answered is written out before the mutex is let go, since it shares the parts' JSON.
 */

enum { MOST_IN_VIEW = 200 };

static const char *query(const struct exchange *exchange, const char *name)
{
	return exchange_query(exchange, name) ?: "";
}

static struct answer answer_found(json_t *value)
{
	return value ? answer_json(value)
		     : answer_refusal(MHD_HTTP_NOT_FOUND, "that is no longer known here");
}

static struct answer answer_done(bool done, const struct error *error)
{
	return answer_reply(done ? reply_success(NULL) : reply_failure(error->text));
}

static struct answer answer_unlinked(void)
{
	return answer_refusal(MHD_HTTP_SERVICE_UNAVAILABLE,
			      "Nothing was sent, as there is no connection to the broker.");
}

/* The orders are left out if the page already has that edition of them. */
static struct answer serve_fleet(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	WITH_FLEET(fleet);
	json_t *page =
		roster_changes(fleet->roster, g_ascii_strtoll(query(exchange, "after"), NULL, 10));
	fleet_describe(fleet, page);
	json_auto_t *orders = ledger_summary(fleet->ledger);
	g_autofree char *text = json_dumps(orders, JSON_COMPACT);
	g_autofree char *edition = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
	json_object_set_new(page, "edition", json_string(edition));
	if (!g_str_equal(edition, query(exchange, "edition")))
		json_object_set(page, "orders", orders);
	return answer_json(page);
}

static struct answer serve_unit(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	WITH_FLEET(fleet);
	return answer_found(roster_details(fleet->roster, query(exchange, "name")));
}

static struct answer serve_forget(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	json_auto_t *request = exchange_json(exchange);
	struct error error;
	WITH_FLEET(fleet);
	return fleet->linked
		       ? answer_done(fleet_forget(fleet, member_text(request, "name"), &error),
				     &error)
		       : answer_unlinked();
}

/* A list of names gives the checksum of each one's picture, or null. */
static struct answer serve_look(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	json_auto_t *names = exchange_json(exchange);
	WITH_FLEET(fleet);
	pictures_sweep(fleet->pictures);
	json_t *sums = json_array();
	for (size_t i = 0; i < MIN(json_array_size(names), MOST_IN_VIEW); i++) {
		const char *sum = pictures_look(fleet->pictures,
						json_string_value(json_array_get(names, i)) ?: "");
		json_array_append_new(sums, sum ? json_string(sum) : json_null());
	}
	return answer_reply(reply_success(sums));
}

static struct answer serve_picture(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	WITH_FLEET(fleet);
	GBytes *jpeg = pictures_get(fleet->pictures, query(exchange, "name"));
	return jpeg ? answer_bytes("image/jpeg", g_bytes_get_data(jpeg, NULL),
				   g_bytes_get_size(jpeg))
		    : answer_found(NULL);
}

static struct answer serve_keys(struct exchange *exchange G_GNUC_UNUSED)
{
	return answer_json(configurable_describe());
}

struct upload {
	const struct fleet *fleet;
	struct spool *spool;
	char *name;
};

static json_t *check_upload(void *data)
{
	const struct upload *upload = data;
	const json_t *settings = upload->fleet->host->settings;
	g_autofree char *size = g_strdup_printf("%.0fx%.0f", member_number(settings, "width"),
						member_number(settings, "height"));
	return parcel_make(upload->fleet->cabinet, upload->spool, upload->name,
			   member_is_true(settings, "assumed") ? "auto" : size);
}

static void release_upload(void *data)
{
	g_autofree struct upload *upload = data;
	spool_destroy(upload->spool);
	g_free(upload->name);
}

static struct answer serve_check(struct exchange *exchange)
{
	struct upload upload = {exchange->data, g_steal_pointer(&exchange->spool),
				g_strdup(query(exchange, "name"))};
	return jobs_serve(exchange,
			  (struct job_work){"check", upload.name, check_upload, release_upload,
					    g_memdup2(&upload, sizeof upload)});
}

/* {screens} that it reaches; of those, how many are {away}, and {behind} with an install; and how
 * many {ungrouped} ones it may reach too. */
static json_t *count_reach(const struct fleet *fleet, const char *to, struct error *error)
{
	g_autofree char *topic = audience_topic(fleet->host, to);
	json_auto_t *names = roster_reach(fleet->roster, to);
	if (!topic || (!json_array_size(names) && audience_name(to, "unit/"))) {
		error_set(error, topic ? "that screen is not on the list"
				       : "\"to\" is all, group/NAME or unit/NAME");
		return NULL;
	}
	int away = 0, behind = 0;
	size_t i;
	json_t *name;
	json_array_foreach (names, i, name) {
		away += roster_is_away(fleet->roster, json_string_value(name));
		behind += ledger_is_behind(fleet->ledger, json_string_value(name));
	}
	return json_pack("{si si si si}", "screens", (int)json_array_size(names), "away", away,
			 "behind", behind, "ungrouped",
			 audience_name(to, "group/") ? roster_count_ungrouped(fleet->roster) : 0);
}

/* What an order would do, for the page to ask about. */
static struct answer serve_reach(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	json_auto_t *request = exchange_json(exchange);
	struct error error;
	WITH_FLEET(fleet);
	if (!fleet->linked)
		return answer_unlinked();
	json_auto_t *reach = count_reach(fleet, member_text(request, "to"), &error);
	bool is_setting = g_str_equal(member_text(request, "verb"), verbs[VERB_CONFIGURE].name);
	if (!reach || (is_setting && json_object_update_new(reach, setting_read(request, &error))))
		return answer_done(false, &error);
	return answer_reply(reply_success(json_incref(reach)));
}

/* With "screens", the number that was confirmed, it is sent only to that many. */
static struct answer serve_order(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	json_auto_t *request = exchange_json(exchange);
	struct error error;
	WITH_FLEET(fleet);
	if (ledger_find(fleet->ledger, member_text(request, "id")))
		return answer_reply(reply_success(NULL));
	if (!fleet->linked)
		return answer_unlinked();
	json_auto_t *reach = count_reach(fleet, member_text(request, "to"), &error);
	const json_t *confirmed = json_object_get(request, "screens");
	if (reach && confirmed && !json_equal(confirmed, json_object_get(reach, "screens")))
		return answer_reply(reply_flag(
			reply_failure("Nothing was sent, as the number of screens has changed."),
			"conflict"));
	return answer_done(reach && dispatch_send(fleet->dispatch, request, &error), &error);
}

static struct answer serve_results(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	WITH_FLEET(fleet);
	const json_t *order = ledger_find(fleet->ledger, query(exchange, "id"));
	return answer_found(order ? ledger_results(fleet->ledger, order) : NULL);
}

static struct answer serve_withdraw(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	json_auto_t *request = exchange_json(exchange);
	WITH_FLEET(fleet);
	if (!fleet->linked)
		return answer_unlinked();
	json_t *order = ledger_find(fleet->ledger, member_text(request, "id"));
	if (member_is_true(order, "standing"))
		dispatch_recall(fleet->dispatch, order);
	return answer_reply(reply_success(NULL));
}

static struct answer serve_ask(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	json_auto_t *request = exchange_json(exchange);
	struct error error;
	WITH_FLEET(fleet);
	if (!fleet->linked)
		return answer_unlinked();
	json_t *inquiry = inquiries_ask(fleet->inquiries, request, &error);
	return answer_reply(inquiry ? reply_success(inquiry) : reply_failure(error.text));
}

static struct answer serve_answers(struct exchange *exchange)
{
	struct fleet *fleet = exchange->data;
	WITH_FLEET(fleet);
	return answer_found(
		inquiries_answers(fleet->inquiries, query(exchange, "id"),
				  g_ascii_strtoull(query(exchange, "first"), NULL, 10)));
}

static const struct route table[] = {
	{"GET", "/api/fleet", serve_fleet},
	{"GET", "/api/fleet/unit", serve_unit},
	{"POST", "/api/fleet/forget", serve_forget},
	{"POST", "/api/fleet/look", serve_look, BODY_TEXT},
	{"GET", "/api/fleet/picture", serve_picture},
	{"GET", "/api/fleet/keys", serve_keys},
	{"POST", "/api/fleet/check", serve_check, BODY_FILE},
	{"POST", "/api/fleet/reach", serve_reach},
	{"POST", "/api/fleet/order", serve_order},
	{"GET", "/api/fleet/results", serve_results},
	{"POST", "/api/fleet/withdraw", serve_withdraw},
	{"POST", "/api/fleet/ask", serve_ask},
	{"GET", "/api/fleet/answers", serve_answers},
	{0},
};

struct wing routes_create(struct fleet *fleet)
{
	return (struct wing){table, fleet};
}
