/* Preloaded into the player: logs each call that is too slow for a frame, with the thread that made
 * it, and each frame that the headless backend presents. While the file $HOLD exists, those calls
 * do not return on any other thread than the first. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A decoder may draw on its first thread. */
__attribute__((constructor)) static void spare_helpers(void)
{
	unsetenv("LD_PRELOAD");
}

static void note(const char *call)
{
	int first = gettid() == getpid();
	fprintf(stderr, "%s thread: %s\n", first ? "frame" : "other", call);
	while (!first && getenv("HOLD") && access(getenv("HOLD"), F_OK) == 0)
		usleep(5000);
}

#define WATCH(call, parameters, ...) \
	void call parameters; \
	void call parameters \
	{ \
		note(#call); \
		((typeof(&(call)))dlsym(RTLD_NEXT, #call))(__VA_ARGS__); \
	}

WATCH(glFinish, (void))
WATCH(glCompileShader, (unsigned shader), shader)
WATCH(glLinkProgram, (unsigned program), program)
WATCH(pango_cairo_show_layout, (void *cairo, void *layout), cairo, layout)
WATCH(pango_cairo_show_glyph_string, (void *cairo, void *font, void *glyphs), cairo, font, glyphs)
WATCH(cairo_fill, (void *cairo), cairo)
