#include "web/access.h"

#include <gnutls/crypto.h>
#include <gnutls/gnutls.h>
#include <netinet/in.h>

#include "base/clock.h"
#include "base/member.h"

enum {
	DIGEST_BYTES = 32,
	MOST_SESSIONS = 32,
	MOST_TICKETS = 8,
	STUB_LETTERS = 16,
	FREE_GUESSES = 3,
	MOST_WAITING = 2,
	/* Addresses share a few records, which bounds the rate of guessing from any number of them.
	 */
	RECORDS = 61,
};
#define SESSION_IDLE (12 * 3600 * SECOND)
#define TICKET_LASTS (30 * SECOND)
#define GUESS_MEMORY (900 * SECOND)
#define FIRST_DELAY (SECOND / 4)
#define LONGEST_DELAY (4 * SECOND)

/* Secrets are compared as digests, so that not even their length shows in the time taken. */
struct digest {
	uint8_t bytes[DIGEST_BYTES];
};

struct session {
	struct digest token;
	struct digest scope; /* of the token's stub, or of a ticket's path */
	int64_t ends;
};

struct guesser {
	int wrong, waiting;
	int64_t next_try;
};

struct access {
	struct digest password;
	const struct host *host;
	GHashTable *names; /* all that it has gone by, so that a new name ends no visit */
	GMutex mutex;
	struct session sessions[MOST_SESSIONS], tickets[MOST_TICKETS];
	struct guesser guessers[RECORDS];
};

static struct digest digest_of(const void *bytes, size_t size)
{
	struct digest digest;
	if (gnutls_hash_fast(GNUTLS_DIG_SHA256, bytes, size, digest.bytes))
		abort();
	return digest;
}

static bool digests_equal(const struct digest *a, const struct digest *b)
{
	return gnutls_memcmp(a->bytes, b->bytes, DIGEST_BYTES) == 0;
}

char **access_names(const struct host *host)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_auto(GStrv) given = host_list(host, REMOTE_HOSTNAMES);
	const char *hostname = member_text_or_null(host->settings, "hostname") ?: g_get_host_name();
	g_autofree char *machine = g_strconcat(hostname, ".local", NULL);
	g_autofree char *unit = g_strconcat(host->name, ".local", NULL);
	g_strv_builder_add_many(names, "localhost", hostname, machine, host->name, unit, NULL);
	g_strv_builder_addv(names, (const char **)given);
	return g_strv_builder_end(names);
}

static void learn_names(struct access *access)
{
	g_auto(GStrv) names = access_names(access->host);
	for (char **name = names; *name; name++)
		g_hash_table_add(access->names, g_ascii_strdown(*name, -1));
}

struct access *access_create(const struct host *host)
{
	struct access *access = g_new0(struct access, 1);
	const char *password = host_text(host, REMOTE_PASSWORD);
	access->password = digest_of(password, strlen(password));
	access->host = host;
	access->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	learn_names(access);
	return access;
}

bool access_knows_host(struct access *access, const char *host_header)
{
	g_autofree char *uri = g_strconcat("http://", host_header, NULL), *name = NULL;
	if (!host_header || strpbrk(host_header, "@/?#") ||
	    !g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &name, NULL, NULL))
		return false;
	if (g_hostname_is_ip_address(name))
		return true;
	g_autofree char *lower = g_ascii_strdown(name, -1);
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&access->mutex);
	if (!g_hash_table_contains(access->names, lower))
		learn_names(access);
	return g_hash_table_contains(access->names, lower);
}

bool access_is_cross_site(const char *host_header, const char *origin, const char *fetch_site)
{
	if (fetch_site && !g_str_equal(fetch_site, "same-origin") &&
	    !g_str_equal(fetch_site, "none"))
		return true;
	const char *separator = origin ? strstr(origin, "://") : NULL;
	return origin && (!separator || g_ascii_strcasecmp(separator + 3, host_header) != 0);
}

static const char *after_scheme(const char *authorization, const char *scheme)
{
	size_t length = strlen(scheme);
	bool matches = authorization && !g_ascii_strncasecmp(authorization, scheme, length);
	return matches ? authorization + length : NULL;
}

static struct session *find_token(struct session *sessions, int count, const char *token)
{
	if (!token)
		return NULL;
	struct digest digest = digest_of(token, strlen(token));
	for (struct session *each = sessions; each < sessions + count; each++)
		if (digests_equal(&each->token, &digest) && clock_now() < each->ends)
			return each;
	return NULL;
}

static struct session *find_session(struct access *access, const char *authorization)
{
	return find_token(access->sessions, MOST_SESSIONS, after_scheme(authorization, "Session "));
}

static bool offered_password(const char *authorization, struct digest *digest)
{
	const char *bearer = after_scheme(authorization, "Bearer ");
	const char *basic = after_scheme(authorization, "Basic ");
	if (bearer)
		*digest = digest_of(bearer, strlen(bearer));
	if (!basic)
		return bearer;
	size_t size;
	g_autofree guchar *pair = g_base64_decode(basic, &size);
	const guchar *colon = memchr(pair, ':', size);
	if (colon)
		*digest = digest_of(colon + 1, pair + size - (colon + 1));
	return colon;
}

static struct guesser *guesser_at(struct access *access, const struct sockaddr *peer)
{
	uint64_t key = 0;
	if (peer->sa_family == AF_INET) {
		key = ((const struct sockaddr_in *)peer)->sin_addr.s_addr;
	} else {
		/* One machine has a whole /64 to choose from. */
		const struct in6_addr *address = &((const struct sockaddr_in6 *)peer)->sin6_addr;
		memcpy(&key, address->s6_addr + (IN6_IS_ADDR_V4MAPPED(address) ? 8 : 0),
		       sizeof key);
	}
	return &access->guessers[key % RECORDS];
}

/* A right password waits too, or a guesser would just hang up on every slow answer. */
static bool await_turn(struct access *access, struct guesser *guesser)
{
	if (guesser->waiting == MOST_WAITING)
		return false;
	guesser->waiting++;
	for (int64_t left; (left = guesser->next_try - clock_now()) > 0;) {
		g_mutex_unlock(&access->mutex);
		g_usleep(left / 1000 + 1);
		g_mutex_lock(&access->mutex);
	}
	guesser->waiting--;
	return true;
}

enum admission access_admit(struct access *access, const struct sockaddr *peer,
			    const char *authorization)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&access->mutex);
	struct session *session = find_session(access, authorization);
	if (session) {
		session->ends = clock_now() + SESSION_IDLE;
		return ADMITTED;
	}
	struct digest offered;
	if (!offered_password(authorization, &offered))
		return REFUSED;
	struct guesser *guesser = guesser_at(access, peer);
	if (!await_turn(access, guesser))
		return TOO_MANY_GUESSES;
	if (digests_equal(&offered, &access->password))
		return ADMITTED;
	int64_t now = clock_now();
	guesser->wrong = now - guesser->next_try > GUESS_MEMORY ? 1 : MIN(guesser->wrong + 1, 20);
	int doublings = guesser->wrong - FREE_GUESSES;
	guesser->next_try =
		now + (doublings < 0 ? 0 : MIN(FIRST_DELAY << doublings, LONGEST_DELAY));
	return REFUSED;
}

static char *make_token(void)
{
	guchar random[DIGEST_BYTES];
	if (gnutls_rnd(GNUTLS_RND_KEY, random, sizeof random))
		abort();
	return g_base64_encode(random, sizeof random);
}

static void replace_stalest(struct session *sessions, int count, struct session fresh)
{
	struct session *stalest = sessions;
	for (struct session *each = sessions; each < sessions + count; each++)
		if (each->ends < stalest->ends)
			stalest = each;
	*stalest = fresh;
}

char *access_open_session(struct access *access)
{
	char *token = make_token();
	g_mutex_lock(&access->mutex);
	replace_stalest(access->sessions, MOST_SESSIONS,
			(struct session){digest_of(token, strlen(token)),
					 digest_of(token, STUB_LETTERS),
					 clock_now() + SESSION_IDLE});
	g_mutex_unlock(&access->mutex);
	return token;
}

void access_close_session(struct access *access, const char *authorization)
{
	g_mutex_lock(&access->mutex);
	struct session *session = find_session(access, authorization);
	if (session)
		session->ends = 0;
	g_mutex_unlock(&access->mutex);
}

void access_abandon_session(struct access *access, const char *stub)
{
	struct digest digest = digest_of(stub, strlen(stub));
	g_mutex_lock(&access->mutex);
	for (int i = 0; i < MOST_SESSIONS; i++)
		if (digests_equal(&access->sessions[i].scope, &digest))
			access->sessions[i].ends = 0;
	g_mutex_unlock(&access->mutex);
}

char *access_issue_ticket(struct access *access, const char *path)
{
	char *ticket = make_token();
	g_mutex_lock(&access->mutex);
	replace_stalest(access->tickets, MOST_TICKETS,
			(struct session){digest_of(ticket, strlen(ticket)),
					 digest_of(path, strlen(path)),
					 clock_now() + TICKET_LASTS});
	g_mutex_unlock(&access->mutex);
	return ticket;
}

bool access_take_ticket(struct access *access, const char *ticket, const char *path)
{
	struct digest scope = digest_of(path, strlen(path));
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&access->mutex);
	struct session *found = find_token(access->tickets, MOST_TICKETS, ticket);
	if (found)
		found->ends = 0;
	return found && digests_equal(&found->scope, &scope);
}

char *access_make_secret(void)
{
	uint64_t random[2];
	if (gnutls_rnd(GNUTLS_RND_KEY, random, sizeof random))
		abort();
	return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", random[0],
			       random[1]);
}
