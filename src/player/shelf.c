#include "player/shelf.h"

#include "base/log.h"
#include "base/member.h"
#include "base/path.h"
#include "base/problems.h"
#include "player/title.h"
#include "store/manifest.h"
#include "store/store.h"

struct shelf {
	struct shelf_listener listener;
	struct installer *verifier;
	GPtrArray *generations;
	json_t *damaged;     /* from a generation's number to the cause */
	char *titles[2];     /* read when first asked for */
	bool all_read;       /* the last reading came to its end, and found no damage */
	bool may_trust;      /* the next need only look at what is new */
	struct error remark; /* stays until the next install or rollback */
};

struct shelf *shelf_create(sd_event *loop, const struct rect *screen,
			   struct shelf_listener listener)
{
	struct shelf shelf = {listener, installer_create(loop, screen), g_ptr_array_new(),
			      json_object()};
	return g_memdup2(&shelf, sizeof shelf);
}

static void forget_titles(struct shelf *shelf)
{
	for (size_t i = 0; i < G_N_ELEMENTS(shelf->titles); i++)
		g_clear_pointer(&shelf->titles[i], g_free);
}

void shelf_destroy(struct shelf *shelf)
{
	if (!shelf)
		return;
	installer_destroy(shelf->verifier);
	forget_titles(shelf);
	g_ptr_array_unref(shelf->generations);
	json_decref(shelf->damaged);
	g_free(shelf);
}

void shelf_read(struct shelf *shelf)
{
	g_autofree char *line = store_line(NULL);
	struct error remark;
	GPtrArray *list = store_list(line, &remark);
	int64_t before = shelf_changes(shelf);
	g_ptr_array_unref(shelf->generations);
	shelf->generations = list ? list : g_ptr_array_new();
	if (shelf_changes(shelf) != before) {
		json_object_clear(shelf->damaged);
		forget_titles(shelf);
		shelf->remark.text[0] = '\0';
	}
	if (remark.text[0] && !g_str_equal(remark.text, shelf->remark.text)) {
		log_problem("%s", remark.text);
		shelf->remark = remark;
	}
}

static const char *damage_of(const struct shelf *shelf, const struct generation *generation)
{
	char number[16];
	g_snprintf(number, sizeof number, "%d", generation->number);
	return member_text_or_null(shelf->damaged, number);
}

/* NULL if its settings are not what was installed, for then anything might play. */
static const struct show *open_generation(const struct shelf *shelf,
					  const struct generation *generation, struct error *cause)
{
	if (!manifest_verify_settings(generation->folder, cause))
		return NULL;
	const struct show *show = shelf->listener.load(shelf->listener.data, generation->folder);
	const char *damage =
		show->errors->len ? show->errors->pdata[0] : damage_of(shelf, generation);
	error_set(cause, "%s", damage ? damage : "");
	return show;
}

const struct show *shelf_choose(struct shelf *shelf, char **path, GPtrArray *problems)
{
	shelf_read(shelf);
	*path = shelf_first(shelf) == DEMO_GENERATION ? path_installed("assets/demo") : NULL;
	if (*path)
		return shelf->listener.load(shelf->listener.data, *path);
	const struct show *best = NULL;
	const struct generation *generation, *chosen = generation_at(shelf->generations, 0);
	for (unsigned i = 0; (generation = generation_at(shelf->generations, i)); i++) {
		if (generation->number == DEMO_GENERATION)
			continue;
		struct error cause;
		const struct show *show = open_generation(shelf, generation, &cause);
		if (show && (!cause.text[0] || (!best && show_length(show) > 0))) {
			show_replace(&best, show_ref(show));
			chosen = generation;
		}
		show_unref(show);
		if (!cause.text[0])
			break;
		g_ptr_array_add(
			problems,
			g_strdup_printf(i ? "so is the one before it: %s"
					  : "the installed show is damaged: %s; install it again",
					cause.text));
	}
	if (chosen != generation_at(shelf->generations, 0))
		problems_note(problems, "the show that was installed before it plays");
	*path = g_strdup(chosen->folder);
	return best ? best : show_refuse(*path, NULL, problems->pdata[0]);
}

static void on_verified(void *data, json_t *reply)
{
	struct shelf *shelf = data;
	json_t *damaged = json_object_get(reply, "damaged"), *cause;
	shelf->all_read = damaged && json_object_size(damaged) == 0;
	if (!damaged || json_equal(damaged, shelf->damaged))
		return;
	const char *number;
	json_object_foreach (damaged, number, cause)
		log_problem("installed show %s is damaged: %s", number, json_string_value(cause));
	json_decref(shelf->damaged);
	shelf->damaged = json_incref(damaged);
	shelf->listener.damage_changed(shelf->listener.data);
}

void shelf_verify(struct shelf *shelf)
{
	const char *words[] = {"verify", shelf->may_trust ? "--trust" : NULL, NULL};
	shelf->all_read = shelf->may_trust || shelf->generations->len == 0;
	shelf->may_trust = false;
	if (shelf->generations->len > 0)
		installer_run(shelf->verifier, words, -1,
			      (struct installer_listener){on_verified, NULL, shelf});
}

bool shelf_begin_change(struct shelf *shelf, bool shares)
{
	installer_stop(shelf->verifier);
	shelf->may_trust = shares && shelf->all_read;
	return shares && json_object_size(shelf->damaged) == 0;
}

int64_t shelf_changes(const struct shelf *shelf)
{
	const struct generation *first = generation_at(shelf->generations, 0);
	return first ? first->turn : 1; /* the demo's first */
}

int shelf_first(const struct shelf *shelf)
{
	const struct generation *first = generation_at(shelf->generations, 0);
	return first ? first->number : DEMO_GENERATION;
}

const char *shelf_title(struct shelf *shelf, unsigned index)
{
	const struct generation *generation = generation_at(shelf->generations, index);
	if (generation && !shelf->titles[index])
		shelf->titles[index] = title_of_folder(generation->folder);
	return generation ? shelf->titles[index] : NULL;
}

bool shelf_can_roll_back(const struct shelf *shelf)
{
	const struct generation *second = generation_at(shelf->generations, 1);
	return second && !damage_of(shelf, second);
}

bool shelf_is_verifying(const struct shelf *shelf)
{
	return installer_is_running(shelf->verifier);
}

void shelf_list_problems(const struct shelf *shelf, GPtrArray *problems)
{
	if (shelf->remark.text[0])
		problems_note(problems, shelf->remark.text);
}
