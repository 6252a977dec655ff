#include "web/exchange.h"

#include <sys/stat.h>

#include "control/verbs.h"

const char *exchange_header(const struct exchange *exchange, const char *name)
{
	return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *exchange_query(const struct exchange *exchange, const char *name)
{
	return MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, name);
}

json_t *exchange_json(const struct exchange *exchange)
{
	return json_loadb(exchange->body->str, exchange->body->len, 0, NULL);
}

struct answer answer_bytes(const char *type, const void *bytes, size_t size)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
	MHD_add_response_header(response, "Content-Type", type);
	return (struct answer){size ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT, response};
}

struct answer answer_file(const char *type, int file)
{
	struct stat status = {0};
	fstat(file, &status);
	struct MHD_Response *response = MHD_create_response_from_fd64(status.st_size, file);
	MHD_add_response_header(response, "Content-Type", type);
	return (struct answer){MHD_HTTP_OK, response};
}

static struct answer answer_with(unsigned status, json_t *value)
{
	g_autofree char *text = json_dumps(value, JSON_REAL_PRECISION(15));
	struct answer answer = answer_bytes("application/json", text, strlen(text));
	json_decref(value);
	answer.status = status;
	return answer;
}

struct answer answer_json(json_t *value)
{
	return answer_with(MHD_HTTP_OK, value);
}

struct answer answer_refusal(unsigned status, const char *cause)
{
	return answer_with(status, reply_failure(cause));
}

struct answer answer_reply(json_t *reply)
{
	return answer_with(reply_is_ok(reply)                      ? MHD_HTTP_OK
			   : json_object_get(reply, "unreachable") ? MHD_HTTP_SERVICE_UNAVAILABLE
			   : json_object_get(reply, "conflict")    ? MHD_HTTP_CONFLICT
								   : MHD_HTTP_BAD_REQUEST,
			   reply);
}
