/* One memory budget for all the decoders on a board, whichever player started them. A decoder
 * claims what it allocates as it goes. If the others hold too much it waits for them; if that does
 * not help, it tells the player so and exits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What decoders may hold together. It follows the least of the physical memory, the limits of this
 * process's control groups, and VITRINE_MEMORY. */
size_t budget_size(void);

/* The rest are for a decoder. A `passing` one ends by itself, so others wait for it without limit.
 * With a size of 0 nothing is claimed. */
void budget_join(size_t size, bool passing);
/* Counts memory that is about to be used, and returns once it is granted. Any thread may call
 * these three, which allocate nothing. */
void budget_take(size_t bytes);
void budget_return(size_t bytes);
/* Between jobs: gives up what the last one claimed and no longer uses. */
void budget_rest(void);
/* The system has refused what the budget allowed. */
_Noreturn void budget_give_up(void);
