#include "programs/vitrine-fleet/address.h"

#include <arpa/inet.h>
#include <gio/gio.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdbool.h>

static in_addr_t number_of(const struct sockaddr *address)
{
	return ((const struct sockaddr_in *)address)->sin_addr.s_addr;
}

static bool is_network(const struct ifaddrs *each)
{
	return each->ifa_addr && each->ifa_addr->sa_family == AF_INET &&
	       (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
}

static bool is_ours(const struct ifaddrs *ours, in_addr_t number)
{
	for (; ours; ours = ours->ifa_next)
		if (ours->ifa_addr && ours->ifa_addr->sa_family == AF_INET &&
		    number_of(ours->ifa_addr) == number)
			return true;
	return false;
}

/* Of the addresses of other machines, those that share the bits in `mask` with `network`. */
static int count_within(const json_t *theirs, const struct ifaddrs *ours, in_addr_t network,
			in_addr_t mask)
{
	int count = 0;
	size_t i;
	const json_t *text;
	json_array_foreach (theirs, i, text) {
		in_addr_t number;
		count += inet_pton(AF_INET, json_string_value(text), &number) == 1 &&
			 !((number ^ network) & mask) && !is_ours(ours, number);
	}
	return count;
}

static GInetAddress *near_end(int socket)
{
	struct sockaddr_storage own;
	socklen_t size = sizeof own;
	if (getsockname(socket, (struct sockaddr *)&own, &size))
		return NULL;
	g_autoptr(GSocketAddress) end = g_socket_address_new_from_native(&own, size);
	if (!end || !G_IS_INET_SOCKET_ADDRESS(end))
		return NULL;
	GInetAddress *address = g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(end));
	return g_inet_address_get_is_loopback(address) ? NULL : g_object_ref(address);
}

char *address_for_units(const json_t *theirs, int socket)
{
	struct ifaddrs *ours = NULL;
	getifaddrs(&ours);
	g_autoptr(GInetAddress) toward_broker = near_end(socket);
	/* With the broker here and units elsewhere, any network is better than none. */
	int most = !toward_broker && count_within(theirs, ours, 0, 0) ? -1 : 0;
	in_addr_t best = htonl(INADDR_LOOPBACK);
	for (const struct ifaddrs *each = ours; each; each = each->ifa_next) {
		if (!is_network(each))
			continue;
		in_addr_t number = number_of(each->ifa_addr);
		int count = count_within(theirs, ours, number, number_of(each->ifa_netmask));
		if (count > most) {
			most = count;
			best = number;
		}
	}
	freeifaddrs(ours);
	char text[INET_ADDRSTRLEN];
	return toward_broker && !most ? g_inet_address_to_string(toward_broker)
				      : g_strdup(inet_ntop(AF_INET, &best, text, sizeof text));
}
