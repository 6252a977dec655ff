#include "web/certificate.h"

#include <arpa/inet.h>
#include <gnutls/crypto.h>
#include <gnutls/x509.h>

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "web/access.h"

enum { MOST_PEM_BYTES = 1 << 20 };

static void add_names(gnutls_x509_crt_t certificate, const struct host *host, const char *address)
{
	g_auto(GStrv) names = access_names(host);
	for (char **name = names; *name; name++)
		if (g_regex_match_simple("^[A-Za-z0-9.-]+$", *name, 0, 0))
			gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_DNSNAME, *name,
							     strlen(*name), GNUTLS_FSAN_APPEND);
	struct in6_addr number;
	bool is_v4 = inet_pton(AF_INET, address, &number) == 1;
	if (is_v4 || inet_pton(AF_INET6, address, &number) == 1)
		gnutls_x509_crt_set_subject_alt_name(certificate, GNUTLS_SAN_IPADDRESS, &number,
						     is_v4 ? 4 : 16, GNUTLS_FSAN_APPEND);
}

static bool sign(gnutls_x509_crt_t certificate, gnutls_x509_privkey_t key, const char *name)
{
	uint8_t serial[16];
	if (gnutls_rnd(GNUTLS_RND_RANDOM, serial, sizeof serial))
		return false;
	serial[0] = 1; /* positive, with no leading zero */
	/* Valid at any time: a board's clock may be decades out at its first start. */
	return !gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA,
					     GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1), 0) &&
	       !gnutls_x509_crt_set_version(certificate, 3) &&
	       !gnutls_x509_crt_set_serial(certificate, serial, sizeof serial) &&
	       !gnutls_x509_crt_set_activation_time(certificate, 0) &&
	       !gnutls_x509_crt_set_expiration_time(certificate, -1) &&
	       !gnutls_x509_crt_set_dn_by_oid(certificate, GNUTLS_OID_X520_COMMON_NAME, 0, name,
					      strlen(name)) &&
	       !gnutls_x509_crt_set_key_purpose_oid(certificate, GNUTLS_KP_TLS_WWW_SERVER, 0) &&
	       !gnutls_x509_crt_set_key(certificate, key) &&
	       !gnutls_x509_crt_sign2(certificate, certificate, key, GNUTLS_DIG_SHA256, 0);
}

static bool make_own(const struct host *host, const char *address, const char *path,
		     struct error *error)
{
	gnutls_x509_crt_t certificate;
	gnutls_x509_privkey_t key;
	gnutls_x509_crt_init(&certificate);
	gnutls_x509_privkey_init(&key);
	add_names(certificate, host, address);
	gnutls_datum_t public = {0}, private = {0};
	bool made = sign(certificate, key, host->name) &&
		    !gnutls_x509_crt_export2(certificate, GNUTLS_X509_FMT_PEM, &public) &&
		    !gnutls_x509_privkey_export2(key, GNUTLS_X509_FMT_PEM, &private);
	g_autofree char *both = made ? g_strconcat((char *)public.data, private.data, NULL) : NULL;
	gnutls_free(public.data);
	gnutls_free(private.data);
	gnutls_x509_crt_deinit(certificate);
	gnutls_x509_privkey_deinit(key);
	return both ? text_write(path, both, strlen(both), 0600, error)
		    : error_set(error, "cannot make a certificate");
}

static void log_fingerprint(gnutls_certificate_credentials_t credentials)
{
	gnutls_datum_t der;
	if (gnutls_certificate_get_crt_raw(credentials, 0, 0, &der))
		return;
	g_autofree char *digest =
		g_compute_checksum_for_data(G_CHECKSUM_SHA256, der.data, der.size);
	log_info("this machine's certificate has the SHA-256 fingerprint %s", digest);
}

/* The HTTP library would only say that it could not start. */
static bool try_pair(char *certificate, char *key, const char *path, struct error *error)
{
	gnutls_certificate_credentials_t credentials;
	gnutls_certificate_allocate_credentials(&credentials);
	int result = gnutls_certificate_set_x509_key_mem(
		credentials, &(gnutls_datum_t){(guchar *)certificate, strlen(certificate)},
		&(gnutls_datum_t){(guchar *)key, strlen(key)}, GNUTLS_X509_FMT_PEM);
	if (result >= 0)
		log_fingerprint(credentials);
	gnutls_certificate_free_credentials(credentials);
	return result >= 0 || error_set(error, "%s and its private key cannot be used: %s", path,
					gnutls_strerror(result));
}

bool certificate_load(const struct host *host, const char *address, char **certificate, char **key,
		      struct error *error)
{
	g_autofree char *path = host_path(host, REMOTE_CERTIFICATE);
	g_autofree char *key_path = path ? host_path(host, REMOTE_PRIVATE_KEY) : NULL;
	if (!path) {
		path = path_in_state("admin-certificate.pem");
		if (!g_file_test(path, G_FILE_TEST_EXISTS) && !make_own(host, address, path, error))
			return false;
	}
	if (!key_path)
		key_path = g_strdup(path);
	return (*certificate = text_read(path, path, MOST_PEM_BYTES, error)) &&
	       (*key = text_read(key_path, key_path, MOST_PEM_BYTES, error)) &&
	       try_pair(*certificate, *key, path, error);
}
