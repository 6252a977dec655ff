#include <fcntl.h>
#include <stdio.h>

#include "gfx/cost.h"
#include "jobs.h"
#include "meter.h"
#include "player/player.h"
#include "witness.h"

/* The linker sends the player's counting here, since a screen would not pay for it. */
#define UNMETERED(function, parameters, arguments) \
	typeof(function) real_##function __asm__("__real_" #function); \
	typeof(function) wrap_##function __asm__("__wrap_" #function); \
	void wrap_##function parameters \
	{ \
		meter_tell(METER_PAUSE); \
		real_##function arguments; \
		meter_tell(METER_RESUME); \
	}

UNMETERED(count_triangles, (struct gfx * gfx, const struct vertex *vertices, int count),
	  (gfx, vertices, count))
UNMETERED(count_mesh,
	  (struct gfx * gfx, const struct mesh_pose *pose, enum mesh_faces faces,
	   const struct mesh_vertex *vertices, const uint16_t *indices, size_t count),
	  (gfx, pose, faces, vertices, indices, count))

/* Empty if the thread has gone. */
static void read_task(const char *tasks, const char *task, const char *name, char text[512])
{
	char path[128];
	snprintf(path, sizeof path, "%s/%s/%s", tasks, task, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : read(fd, text, 511);
	text[MAX(length, 0)] = '\0';
	if (fd >= 0)
		close(fd);
}

/* Whether any thread of that process or of its descendants has work, this one apart. */
static bool is_busy(long process)
{
	char tasks[64], text[512];
	snprintf(tasks, sizeof tasks, "/proc/%ld/task", process);
	g_autoptr(GDir) folder = g_dir_open(tasks, 0, NULL);
	for (const char *task; folder && (task = g_dir_read_name(folder));) {
		read_task(tasks, task, "stat", text);
		const char *name_end = strrchr(text, ')');
		if (name_end && strchr("RD", name_end[2]) && strtol(task, NULL, 10) != gettid())
			return true;
		read_task(tasks, task, "children", text);
		char *rest = text;
		for (long child; (child = strtol(rest, &rest, 10));)
			if (is_busy(child))
				return true;
	}
	return false;
}

/* Decoders and workers take no time at all, so that every run is alike. What the main thread does
 * with their answers is metered. A look can miss work that is being handed on, hence two. */
static void hear_helpers(sd_event *loop)
{
	for (int handled = 1; handled > 0;) {
		for (int quiet = 0; quiet < 2;) {
			quiet = is_busy(getpid()) ? 0 : quiet + 1;
			if (!quiet)
				g_usleep(2000);
		}
		meter_tell(METER_RESUME);
		handled = sd_event_run(loop, 0);
		meter_tell(METER_PAUSE);
	}
}

static void on_shown(void *shown, struct frame_report report G_GNUC_UNUSED)
{
	*(bool *)shown = true;
}

static void describe_refresh(struct player *player, const struct board *board, bool shown)
{
	struct counts counts = *gfx_counts(player_facts(player).gfx);
	struct witnessed seen = witness_take();
	struct pass *dearest = NULL;
	for (unsigned i = 0; i < counts.passes->len; i++) {
		struct pass *pass = &g_array_index(counts.passes, struct pass, i);
		pass->instructions = witness_instructions(pass->shader, pass->blend);
		pass->vertex_instructions = witness_vertex_instructions(pass->shader, false);
		pass->culled_instructions = witness_vertex_instructions(pass->shader, true);
		if (!dearest || pass->vertex_instructions > dearest->vertex_instructions)
			dearest = pass;
	}
	/* The player's own counting is not trusted to be complete. */
	counts.jobs = MAX(counts.jobs, seen.jobs);
	if (dearest)
		dearest->vertices += MAX(seen.vertices - counts.vertices, 0);
	counts.vertices = MAX(counts.vertices, seen.vertices);
	counts.upload_bytes = MAX(counts.upload_bytes, seen.upload_bytes);
	struct cost cost = cost_of(&counts, board);
	json_auto_t *line = json_pack(
		"{sb si sI sf sf sf sf}", "shown", shown, "scene", player_facts(player).scene,
		"compiles", (json_int_t)seen.compiles, "gpu", cost.gpu, "shading", cost.shading,
		"memory", cost.memory, "core_rate", board->core_rate);
	json_object_set_new(line, "late_compiles", json_integer(seen.late_compiles));
	counts_describe(&counts, line);
	json_dumpf(line, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
	putchar('\n');
}

int play(int argc, char **argv)
{
	struct options options;
	const struct board *board = argc > 1 ? board_find(argv[1]) : NULL;
	if (!board || options_parse(&options, argc - 1, argv + 1) >= 0)
		return EXIT_USAGE;
	struct player *player = player_create(&options, &headless_backend);
	if (!player || player_show(player)->errors->len > 0)
		return EXIT_PROBLEM;
	int64_t start = timebase_present(player_facts(player).time);
	bool shown;
	player_watch_frames(player, on_shown, &shown);
	player_step(player, start);
	witness_take();
	options.unwaiting = true;
	for (int64_t frame = 1; frame <= (int64_t)(options.at * 60); frame++) {
		shown = false;
		gfx_start_counting(player_facts(player).gfx, NULL);
		hear_helpers(player_loop(player));
		meter_tell(METER_RESUME);
		player_step(player, start + (frame * SECOND + 59) / 60);
		meter_tell(METER_PAUSE);
		meter_tell(METER_REPORT);
		describe_refresh(player, board, shown);
	}
	bool failed = player_facts(player).has_failed;
	player_destroy(player);
	options_finish(&options);
	return failed ? EXIT_PROBLEM : 0;
}
