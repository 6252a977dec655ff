#include "programs/vitrine-admin/download.h"

#include <curl/curl.h>

#include "base/member.h"

struct download {
	struct spool *spool;
	GChecksum *checksum;
	download_progress *progress;
	void *data;
	struct error *error;
};

void download_init(void)
{
	curl_global_init(CURL_GLOBAL_DEFAULT);
}

static size_t on_bytes(char *bytes, size_t one, size_t size, void *data)
{
	(void)one;
	struct download *download = data;
	g_checksum_update(download->checksum, (guchar *)bytes, size);
	return spool_write(download->spool, bytes, size, download->error) ? size : 0;
}

static int on_progress(void *data, curl_off_t size G_GNUC_UNUSED, curl_off_t bytes,
		       curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
	const struct download *download = data;
	return !download->progress(download->data, bytes);
}

static bool fetch(struct download *download, const json_t *order, const char *authority)
{
	const char *url = member_text_or_null(order, "url"),
		   *pin = member_text_or_null(order, "pin");
	/* Such a URL may say http, for the sake of releases that know no pins. */
	g_autofree char *secured = pin && !g_ascii_strncasecmp(url, "http:", 5)
					   ? g_strconcat("https", url + 4, NULL)
					   : g_strdup(url);
	CURL *curl = curl_easy_init();
	curl_easy_setopt(curl, CURLOPT_URL, secured);
	curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, pin ? "https" : "http,https");
	curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
	curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 5L);
	curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 30L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1000L);
	curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 60L);
	curl_easy_setopt(curl, CURLOPT_USERAGENT, "vitrine/" VITRINE_VERSION);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, download);
	curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
	curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
	curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download);
	if (pin) {
		/* The key itself is known, which is more than any authority could vouch for. */
		curl_easy_setopt(curl, CURLOPT_PINNEDPUBLICKEY, pin);
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
		curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
	} else if (authority) {
		curl_easy_setopt(curl, CURLOPT_CAINFO, authority);
		curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
	}
	CURLcode result = curl_easy_perform(curl);
	long status = 0;
	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
	curl_easy_cleanup(curl);
	if (result == CURLE_HTTP_RETURNED_ERROR)
		error_set(download->error, "the server answered %ld", status);
	else if (result && result != CURLE_WRITE_ERROR)
		error_set(download->error, "%s", curl_easy_strerror(result));
	return !result || error_prefix(download->error, "cannot download the show: ");
}

bool download_is_possible(const json_t *order, struct error *error)
{
	const char *url = member_text_or_null(order, "url"),
		   *sha256 = member_text_or_null(order, "sha256");
	if (!url || !sha256 || !g_regex_match_simple("^[0-9a-fA-F]{64}\\z", sha256, 0, 0))
		return error_set(error, "install needs a \"url\" and the zip's \"sha256\"");
	const json_t *pin = json_object_get(order, "pin");
	if (pin && !json_is_null(pin) &&
	    !g_regex_match_simple("^sha256//[A-Za-z0-9+/]{43}=\\z", json_string_value(pin) ?: "", 0,
				  0))
		return error_set(error,
				 "\"pin\" must be sha256// and the key's checksum in base 64");
	CURLU *parts = curl_url();
	char *scheme = NULL;
	if (!curl_url_set(parts, CURLUPART_URL, url, CURLU_GUESS_SCHEME))
		curl_url_get(parts, CURLUPART_SCHEME, &scheme, 0);
	bool is_web = !g_strcmp0(scheme, "http") || !g_strcmp0(scheme, "https");
	curl_free(scheme);
	curl_url_cleanup(parts);
	return is_web ||
	       error_set(
		       error,
		       "\"url\" must be a URL with the protocol http or https, and %%20 for a space");
}

struct spool *download(const struct host *host, const json_t *order, download_progress *progress,
		       void *data, struct error *error)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *authority = host_path(host, REMOTE_AUTHORITY);
	struct download download = {spool_create(0, error), checksum, progress, data, error};
	if (download.spool && fetch(&download, order, authority)) {
		const char *sum = g_checksum_get_string(checksum);
		if (!g_ascii_strcasecmp(member_text_or_null(order, "sha256"), sum))
			return download.spool;
		error_set(error, "the download's sha256 is %s, not the one given", sum);
	}
	spool_destroy(download.spool);
	return NULL;
}
