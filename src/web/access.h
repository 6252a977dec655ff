/* Who may use the admin page. Safe in any thread. */
#pragma once

#include <sys/socket.h>

#include "web/host.h"

struct access;

enum admission { ADMITTED, REFUSED, TOO_MANY_GUESSES };

/* It lasts as long as the process. */
struct access *access_create(const struct host *host);

/* Every DNS name that the unit answers to; free with g_strfreev(). */
char **access_names(const struct host *host);
/* Against DNS rebinding: whether a Host header is an address in numbers or one of those names. */
bool access_knows_host(struct access *access, const char *host_header);
/* Whether a browser says that another site's page made the request. Either may be NULL. */
bool access_is_cross_site(const char *host_header, const char *origin, const char *fetch_site);

/* `authorization` is "Basic ..." with any user name, "Bearer PASSWORD", or "Session TOKEN". After
 * wrong passwords from an address, its next try is made to wait. */
enum admission access_admit(struct access *access, const struct sockaddr *peer,
			    const char *authorization);
/* A new token; free with g_free(). */
char *access_open_session(struct access *access);
void access_close_session(struct access *access, const char *authorization);
/* The first characters of a token are enough to end its session, and good for nothing else. A
 * browser that logs out while offline keeps only those. */
void access_abandon_session(struct access *access, const char *stub);

/* A link cannot carry a header, so a download shows a ticket: good once, for one path, and for
 * moments. Free it with g_free(). */
char *access_issue_ticket(struct access *access, const char *path);
bool access_take_ticket(struct access *access, const char *ticket, const char *path);

/* 32 hexadecimal digits that nobody can guess; free with g_free(). */
char *access_make_secret(void);
