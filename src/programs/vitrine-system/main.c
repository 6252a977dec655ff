/* The card image's scripts parse neither unit.ini nor what `configure` has changed: they ask this.
 * It runs as root, and checks each stored value as if it had just been typed. */
#include <glib.h>
#include <gnutls/crypto.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/member.h"
#include "base/problems.h"
#include "base/text.h"
#include "show/configured.h"
#include "show/unit-remote.h"
#include "show/unit-system.h"
#include "show/unit.h"

enum { MOST_HOSTNAME = 63, MOST_KEY_FILE = 4096, WPA_KEY_BYTES = 32, WPA_ROUNDS = 4096 };

static const char *system_text(const struct unit *unit, int key)
{
	const char *text = unit_value(unit, SECTION_SYSTEM, key)->text;
	return text && *text ? text : NULL;
}

/* "Salle Émile 2" becomes "salle-emile-2". NULL if no letter is left: "入口 2" and "出口 2"
 * are not one host, and a browser takes a bare number for an address. */
static char *hostname_from(const char *name)
{
	g_autofree char *ascii = g_str_to_ascii(name ? name : "", "C");
	g_auto(GStrv) words = g_str_tokenize_and_fold(ascii, NULL, NULL);
	g_autofree char *joined = g_strjoinv("-", words);
	size_t length = MIN(strlen(joined), MOST_HOSTNAME);
	if (length && joined[length - 1] == '-')
		length--;
	return strspn(joined, "0123456789-") < length ? g_strndup(joined, length) : NULL;
}

static char *hostname(const struct unit *unit)
{
	const char *given = system_text(unit, SYSTEM_HOSTNAME);
	return given ? g_strdup(given)
		     : hostname_from(unit_value(unit, SECTION_UNIT, UNIT_NAME)->text);
}

static char *timezone_name(const struct unit *unit)
{
	return g_strdup(unit_value(unit, SECTION_HOURS, HOURS_TIMEZONE)->text);
}

/* wpa_supplicant's quoted strings cannot hold every name and password. */
static void append_hex(GString *text, const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02x", bytes[i]);
}

static void append_wifi_key(GString *text, const char *name, const char *password)
{
	uint8_t key[WPA_KEY_BYTES];
	gnutls_datum_t secret = {(uint8_t *)password, strlen(password)};
	gnutls_datum_t salt = {(uint8_t *)name, strlen(name)};
	if (secret.size == 2 * sizeof key) /* already a key, in hexadecimal */
		g_string_append(text, password);
	else if (gnutls_pbkdf2(GNUTLS_MAC_SHA1, &secret, &salt, WPA_ROUNDS, key, sizeof key) == 0)
		append_hex(text, key, sizeof key);
}

static char *wpa_supplicant_conf(const struct unit *unit)
{
	const char *name = system_text(unit, SYSTEM_WIFI_NAME);
	const char *password = system_text(unit, SYSTEM_WIFI_PASSWORD);
	const char *country = system_text(unit, SYSTEM_WIFI_COUNTRY);
	/* With its password refused, any open network of the same name would be joined. */
	if (!name || (!password && unit_value(unit, SECTION_SYSTEM, SYSTEM_WIFI_PASSWORD)->line))
		return NULL;
	GString *conf = g_string_new(NULL);
	if (country)
		g_string_append_printf(conf, "country=%c%c\n", g_ascii_toupper(country[0]),
				       g_ascii_toupper(country[1]));
	g_string_append(conf, "network={\nscan_ssid=1\nssid=");
	append_hex(conf, (const uint8_t *)name, strlen(name));
	g_string_append(conf, password ? "\npsk=" : "\nkey_mgmt=NONE");
	if (password)
		append_wifi_key(conf, name, password);
	return g_string_free(g_string_append(conf, "\n}"), FALSE);
}

static char *timesyncd_conf(const struct unit *unit)
{
	const char *server = system_text(unit, SYSTEM_TIME_SERVER);
	return server ? g_strconcat("[Time]\nNTP=", server, NULL) : NULL;
}

/* Only a page that other machines can reach has its name announced. */
static char *admin_port(const struct unit *unit)
{
	const char *listen = unit_value(unit, SECTION_REMOTE, REMOTE_LISTEN)->text;
	struct endpoint endpoint = {0};
	if (!listen || !remote_parse_listen(listen, &endpoint, &(struct error){0}))
		return NULL;
	bool beyond_loopback = endpoint.secure;
	return beyond_loopback ? g_strdup_printf("%d", endpoint.port) : NULL;
}

static char *authorized_keys(const struct unit *unit)
{
	GString *keys = g_string_new(NULL);
	for (const struct value *key = unit_value(unit, SECTION_SYSTEM, SYSTEM_SSH_KEY); key;
	     key = key->next)
		if (key->text)
			g_string_append_printf(keys, "%s%s", keys->len ? "\n" : "", key->text);
	return g_string_free(keys, keys->len == 0);
}

static char *digest(const char *key)
{
	/* Editors differ in how they store an accent. */
	g_autofree char *same = key ? g_utf8_normalize(key, -1, G_NORMALIZE_NFC) : NULL;
	return same ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, same, -1) : NULL;
}

static char *update_key_digest(const struct unit *unit)
{
	return digest(system_text(unit, SYSTEM_UPDATE_KEY));
}

/* A file is written only if unit.ini asks for what it sets up. */
static const struct {
	const char *name;
	char *(*text)(const struct unit *);
	int mode;
} outputs[] = {
	{"hostname", hostname, 0644},
	{"timezone", timezone_name, 0644},
	{"wpa_supplicant.conf", wpa_supplicant_conf, 0600},
	{"timesyncd.conf", timesyncd_conf, 0644},
	{"admin-port", admin_port, 0644},
	{"authorized_keys", authorized_keys, 0600},
	{"update-key.sha256", update_key_digest, 0600},
};

/* Takes `text`, and writes nothing for NULL. */
static bool write_output(const char *folder, const char *name, char *text, int mode,
			 struct error *error)
{
	g_autofree char *lines = text ? g_strconcat(text, "\n", NULL) : NULL;
	g_autofree char *file = g_build_filename(folder, name, NULL);
	g_free(text);
	return !lines || text_write(file, lines, strlen(lines), mode, error);
}

static void list_key(GString *text, const struct configurable *key, const struct unit *unit)
{
	json_auto_t *lines = configurable_get(key, unit);
	bool is_secret = unit->sections[key->section].params[key->index].flags & PARAM_SECRET;
	g_string_append_printf(text, "\n  %s =%s", key->name,
			       json_array_size(lines) ? "" : " (left out)");
	for (size_t i = 0; i < json_array_size(lines); i++)
		g_string_append_printf(text, "%s %s", i ? ";" : "",
				       is_secret ? "(secret)"
						 : json_string_value(json_array_get(lines, i)));
}

/* For STATUS.txt. */
static char *describe_configured(const json_t *record, const struct unit *unit, const char *problem)
{
	g_autoptr(GString) keys = g_string_new(NULL);
	for (const struct configurable *key = configurables; key->name; key++)
		if (configured_is_allowed(unit) &&
		    json_object_get(json_object_get(record, "keys"), key->name))
			list_key(keys, key, unit);
	GString *text = g_string_new(NULL);
	const json_t *change = json_object_get(record, "wifi_change");
	if (*problem)
		g_string_append(
			text,
			"Some of what the admin page, ctl or MQTT changed cannot be read, and is left out.\n");
	if (g_str_equal(member_text(change, "state"), "undone"))
		g_string_append(
			text,
			"The last change of Wi-Fi from the admin page, ctl or MQTT was undone.\n");
	if (keys->len)
		g_string_append_printf(
			text,
			"Changed by the admin page, ctl or MQTT, and in force until that key is edited in unit.ini:%s",
			keys->str);
	g_strchomp(text->str);
	return g_string_free(text, text->len == 0);
}

/* Gives the trial's id, or NULL. */
static char *take_trial(json_t *record)
{
	const json_t *trial = json_object_get(record, "trial");
	if (!g_uuid_string_is_valid(member_text(trial, "id")))
		return NULL;
	configured_copy_wifi(json_object_get(record, "keys"), json_object_get(trial, "keys"));
	return g_strdup(member_text(trial, "id"));
}

/* `state` is a folder with a copy of the stored settings, or NULL. */
static bool configure(const char *path, const char *folder, const char *state, bool with_trial,
		      struct error *error)
{
	g_autoptr(GPtrArray) problems = problems_create();
	struct unit *unit = unit_load(path, problems);
	for (guint i = 0; i < problems->len; i++)
		puts(problems->pdata[i]);
	struct error problem = {0};
	json_auto_t *record = state ? configured_read(state, &problem) : NULL;
	bool written =
		write_output(folder, "trial", with_trial ? take_trial(record) : NULL, 0644, error);
	configured_lay(json_object_get(record, "keys"), unit, &problem);
	for (size_t i = 0; written && i < G_N_ELEMENTS(outputs); i++)
		written = write_output(folder, outputs[i].name, outputs[i].text(unit),
				       outputs[i].mode, error);
	written = written &&
		  write_output(folder, "configured",
			       describe_configured(record, unit, problem.text), 0644, error);
	unit_destroy(unit);
	return written;
}

static bool print_key_digest(const char *path, struct error *error)
{
	g_autofree char *key = text_read(path, "update-key.txt", MOST_KEY_FILE, error);
	g_autofree char *sum = key ? digest(g_strstrip(key)) : NULL;
	return sum && puts(sum) >= 0;
}

int main(int argc, char **argv)
{
	struct error error = {0};
	bool done;
	if (argc >= 4 && argc <= 6 && g_str_equal(argv[1], "configure")) {
		done = configure(argv[2], argv[3], argv[4], argc == 6, &error);
	} else if (argc == 3 && g_str_equal(argv[1], "digest")) {
		done = print_key_digest(argv[2], &error);
	} else {
		fputs("usage: vitrine-system configure UNIT_INI FOLDER [STATE_FOLDER [trial]] | digest KEY_FILE\n",
		      stderr);
		return 2;
	}
	if (!done)
		fprintf(stderr, "%s\n", error.text);
	return !done;
}
