#include "show/unit-system.h"

#include <glib.h>

/* These values are written into other programs' configuration, so each has a strict form. */
static bool has_form(const char *text, const char *pattern, const char *form, struct error *error)
{
	return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0) ||
	       error_set(error, "%s", form);
}

static bool check_hostname(const char *text, struct error *error)
{
	return has_form(text, "^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$",
			"a host name is up to 63 letters and digits, with hyphens between", error);
}

static bool check_wifi_name(const char *text, struct error *error)
{
	return has_form(text, "^.{1,32}$", "a Wi-Fi network's name is 1 to 32 bytes long", error);
}

static bool check_wifi_password(const char *text, struct error *error)
{
	return has_form(text, "^([ -~]{8,63}|[0-9A-Fa-f]{64})$",
			"a Wi-Fi password is 8 to 63 characters, with no accents", error);
}

static bool check_country(const char *text, struct error *error)
{
	return has_form(text, "^[A-Za-z]{2}$", "a country is two letters, such as GB", error);
}

static bool check_server(const char *text, struct error *error)
{
	return has_form(text, "^[A-Za-z0-9.:-]{1,253}$", "a time server is one name or address",
			error);
}

static bool check_ssh_key(const char *text, struct error *error)
{
	return has_form(text, "^(ssh|ecdsa|sk)-[a-z0-9@.-]+ +AAAA[A-Za-z0-9+/]{60,}=*( .*)?$",
			"an SSH key is the one line of a .pub file, such as ssh-ed25519 AAAA...",
			error);
}

static bool check_update_key(const char *text, struct error *error)
{
	return has_form(text, "^.{12,200}$", "an update key is 12 to 200 characters", error);
}

const struct param system_params[] = {
	[SYSTEM_HOSTNAME] = {"hostname", PARAM_TEXT, NULL,
			     "The card's name on the network; left out, it is made from the unit's "
			     "name.",
			     .check = check_hostname, .label = "Host name"},
	[SYSTEM_WIFI_NAME] = {"wifi-name", PARAM_TEXT, NULL,
			      "The Wi-Fi network that the card joins; left out, it joins none.",
			      .check = check_wifi_name, .label = "Wi-Fi network"},
	[SYSTEM_WIFI_PASSWORD] = {"wifi-password", PARAM_TEXT, NULL,
				  "That network's password; left out, the network must be open.",
				  PARAM_SECRET, .check = check_wifi_password,
				  .label = "Wi-Fi password"},
	[SYSTEM_WIFI_COUNTRY] = {"wifi-country", PARAM_TEXT, NULL,
				 "The two-letter country whose Wi-Fi channels may be used.",
				 .check = check_country, .label = "Wi-Fi country"},
	[SYSTEM_TIME_SERVER] = {"time-server", PARAM_TEXT, NULL,
				"The NTP server; left out, the network's own or Debian's pool.",
				.check = check_server},
	[SYSTEM_SSH_KEY] = {"ssh-key", PARAM_TEXT, NULL,
			    "A public key that may log in to the card as root; left out, SSH is "
			    "off.",
			    PARAM_REPEATS | PARAM_SECRET, .check = check_ssh_key,
			    .label = "SSH key"},
	[SYSTEM_UPDATE_KEY] =
		{"update-key", PARAM_TEXT, NULL,
		 "The phrase that a USB stick must hold to update the show; left out, "
		 "all sticks are ignored.",
		 PARAM_SECRET, .check = check_update_key, .label = "USB update phrase"},
	{0},
};
