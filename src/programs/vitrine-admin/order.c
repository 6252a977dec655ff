#include "programs/vitrine-admin/order.h"

#include <glib.h>

#include "base/member.h"

enum { MOST_ID_BYTES = 100 };

char *order_id(const json_t *message)
{
	const json_t *id = json_object_get(message, "id");
	if (json_is_integer(id))
		return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(id));
	size_t length = json_string_length(id);
	return length && length <= MOST_ID_BYTES ? g_strdup(json_string_value(id)) : NULL;
}

bool order_issued(const json_t *message, int64_t *issued, struct error *error)
{
	const json_t *value = json_object_get(message, "issued");
	*issued = UNDATED;
	if (!value || json_is_null(value))
		return true;
	/* ISO 8601 may leave out the seconds or the whole time, which GLib insists on. */
	const char *text = json_is_string(value) ? json_string_value(value) : "";
	g_auto(GStrv) parts = g_regex_split_simple("^(.{10}.\\d\\d:\\d\\d)(?![:\\d])", text, 0, 0);
	g_autofree char *full =
		g_strv_length(parts) > 1
			? g_strconcat(parts[1], ":00", parts[2], NULL)
			: g_strconcat(text, strlen(text) > 10 ? "" : "T00:00:00", NULL);
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(full, utc);
	if (!time)
		return error_set(
			error,
			"\"issued\" must be an ISO 8601 time, such as \"2027-03-26T09:30:00Z\"");
	*issued = g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
	return true;
}

void order_answer(const struct order_listener *listener, const json_t *message, json_t *reply)
{
	json_object_update_new(reply, json_pack("{so* ss*}", "id",
						json_deep_copy(json_object_get(message, "id")),
						"verb", member_text_or_null(message, "verb")));
	listener->answer(listener->data, reply);
}
