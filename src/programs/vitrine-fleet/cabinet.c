#include "programs/vitrine-fleet/cabinet.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/member.h"
#include "base/path.h"
#include "base/record.h"
#include "control/verbs.h"

enum { FORMAT = 1 };

struct cabinet {
	char *folder;     /* in the state folder */
	json_t *problems; /* by the record's name */
};

struct cabinet *cabinet_open(const struct host *host, struct error *error)
{
	struct endpoint broker;
	if (!remote_parse_broker(host_text(host, REMOTE_MQTT), &broker, error))
		return NULL;
	g_autofree char *machine = g_ascii_strdown(broker.host, -1);
	g_autofree char *place = g_strdup_printf("%s:%d/%s", machine, broker.port,
						 host_text(host, REMOTE_MQTT_PREFIX));
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, place, -1);
	g_autofree char *folder = g_strdup_printf("fleet/%.12s", sum),
			*path = path_in_state(folder);
	g_mkdir_with_parents(path, 0700);
	int lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC); /* held until the end */
	if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB)) {
		error_set(error, lock < 0 ? "%s: %m" : "it already runs for this broker, in %s",
			  path);
		close_file(&lock);
		return NULL;
	}
	struct cabinet cabinet = {g_steal_pointer(&folder), json_object()};
	return g_memdup2(&cabinet, sizeof cabinet);
}

char *cabinet_path(const struct cabinet *cabinet, const char *name)
{
	g_autofree char *inside = g_build_filename(cabinet->folder, name, NULL);
	return path_in_state(inside);
}

char **cabinet_list(const struct cabinet *cabinet, const char *pattern)
{
	g_autofree char *folder = path_in_state(cabinet->folder);
	g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	for (const char *name; files && (name = g_dir_read_name(files));)
		if (g_pattern_match_simple(pattern, name))
			g_strv_builder_add(names, name);
	return g_strv_builder_end(names);
}

static void note_problem(struct cabinet *cabinet, const char *name, const char *problem)
{
	if (g_strcmp0(problem, member_text_or_null(cabinet->problems, name)) != 0)
		log_problem("%s", problem);
	json_object_set_new(cabinet->problems, name, message_string(problem));
}

static bool is_later(const json_t *record, const char *path, struct error *error)
{
	if (member_number(record, "format") <= FORMAT)
		return false;
	error_set(error, "%s has format %.0f, from a later release, and is left as it is", path,
		  member_number(record, "format"));
	return true;
}

bool cabinet_load(struct cabinet *cabinet, const char *name, json_t **record, struct error *error)
{
	g_autofree char *inside = g_build_filename(cabinet->folder, name, NULL);
	g_autofree char *path = path_in_state(inside);
	/* Loading a record mends it, which a later one must be spared. */
	json_auto_t *plain = json_load_file(path, 0, NULL);
	struct error damage = {0};
	*record = is_later(plain, path, error) ? NULL : record_load(inside, &damage);
	if (*damage.text)
		note_problem(cabinet, name, damage.text);
	return !is_later(*record ? *record : plain, path, error);
}

bool cabinet_save(struct cabinet *cabinet, const char *name, json_t *record, struct error *error)
{
	g_autofree char *inside = g_build_filename(cabinet->folder, name, NULL);
	json_object_set_new(record, "format", json_integer(FORMAT));
	bool saved = record_save(inside, record, error);
	if (saved)
		json_object_del(cabinet->problems, name);
	else
		note_problem(cabinet, name, error->text);
	return saved;
}

void cabinet_remove(struct cabinet *cabinet, const char *name)
{
	g_autofree char *path = cabinet_path(cabinet, name);
	g_autofree char *twin = g_strconcat(path, ".twin", NULL);
	unlink(twin);
	unlink(path);
	json_object_del(cabinet->problems, name);
}

void cabinet_list_problems(const struct cabinet *cabinet, json_t *problems)
{
	const char *name;
	json_t *problem;
	json_object_foreach (cabinet->problems, name, problem)
		json_array_append_new(problems, json_copy(problem));
}
