/* What a person would know a show by, without loading it. */
#pragma once

/* Its title; else its first scene or file, and how many more it has. Free it with g_free(). */
char *title_of_folder(const char *folder);
