/* Closing file descriptors, where -1 stands for none. */
#pragma once

#include <unistd.h>

/* Closes the descriptor unless it is -1, and makes it so. */
static inline void close_file(int *file)
{
	if (*file >= 0)
		close(*file);
	*file = -1;
}

#define auto_close __attribute__((cleanup(close_file)))
