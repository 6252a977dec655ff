/* A decoder's malloc(): glibc's, with every library's allocations counted against the budget. It
 * never fails, since few libraries survive that. These are definitions, which come with serve.h to
 * a helper's main.c; in the archive they would be linked into the player too. */
#pragma once

#ifndef __SANITIZE_ADDRESS__ /* which has its own */

#include <malloc.h>
#include <stdlib.h>

#include "wire/budget.h"

void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size), *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static size_t heap_cost(void *block)
{
	return block ? malloc_usable_size(block) + sizeof(size_t) : 0;
}

/* `size` has been taken; the true cost is known only now. */
static void *heap_settle(void *block, size_t size)
{
	if (!block)
		budget_return(size);
	if (!block && size)
		budget_give_up();
	budget_take(heap_cost(block) - size);
	return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
	budget_take(size);
	return heap_settle(__libc_malloc(size), size);
}

void *calloc(size_t count, size_t size)
{
	size_t total;
	if (__builtin_mul_overflow(count, size, &total))
		budget_give_up();
	budget_take(total);
	return heap_settle(__libc_calloc(count, size), total);
}

void *realloc(void *block, size_t size)
{
	budget_return(heap_cost(block));
	budget_take(size);
	return heap_settle(__libc_realloc(block, size), size);
}

void *memalign(size_t alignment, size_t size)
{
	budget_take(size);
	return heap_settle(__libc_memalign(alignment, size), size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
	return memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
	*block = memalign(alignment, size);
	return 0;
}

void free(void *block)
{
	budget_return(heap_cost(block));
	__libc_free(block);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
