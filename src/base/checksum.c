#include "base/checksum.h"

#include <string.h>

#include <glib.h>

uint64_t checksum(const void *data, size_t size)
{
	const uint8_t *bytes = data;
	typedef uint64_t lanes __attribute__((vector_size(16)));
	lanes sum = {size, 1}, sum_of_sums = {0}, next;
	size_t at = 0;
	for (; at + sizeof next <= size; at += sizeof next) {
		memcpy(&next, bytes + at, sizeof next);
		sum_of_sums += sum += next;
	}
	uint64_t parts[6] = {sum[0], sum[1], sum_of_sums[0], sum_of_sums[1]}, mixed = 0;
	memcpy(parts + 4, bytes + at, size - at);
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		mixed = (mixed ^ mixed >> 29 ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
	return mixed;
}
