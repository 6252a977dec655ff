#include "show/ini-merge.h"

#include "base/text.h"
#include "show/ini-text.h"
#include "show/language.h"

#define SHOW "[show]"

enum side { BASE, THEIRS, OURS, SIDES };
/* A scene with its zones, or the show's own keys and zones; a section; a key or a comment. */
enum depth { WHOLE, SCENE, SECTION, ENTRY };

struct part {
	char *name; /* the same on every side, and no sibling's */
	GString *text;
	GPtrArray *parts;
	GHashTable *by_name;
	int namesakes;
};

static void part_destroy(void *data)
{
	struct part *part = data;
	g_hash_table_unref(part->by_name);
	g_ptr_array_unref(part->parts);
	g_string_free(part->text, true);
	g_free(part->name);
	g_free(part);
}

static struct part *part_create(char *name)
{
	struct part part = {name, g_string_new(NULL), g_ptr_array_new_with_free_func(part_destroy),
			    g_hash_table_new(g_str_hash, g_str_equal)};
	return g_memdup2(&part, sizeof part);
}

static struct part *find(const struct part *whole, const char *name)
{
	return whole ? g_hash_table_lookup(whole->by_name, name) : NULL;
}

static unsigned count_of(const struct part *whole)
{
	return whole ? whole->parts->len : 0;
}

static struct part *part_at(const struct part *whole, unsigned index)
{
	return whole->parts->pdata[index];
}

/* Lines of one name are one part if they follow each other; with `gathers`, wherever they are. */
static struct part *extend(struct part *whole, const char *name, bool gathers)
{
	g_autofree char *stem = g_strconcat(name, "\n", NULL);
	struct part *last = count_of(whole) ? part_at(whole, count_of(whole) - 1) : NULL;
	if (last && g_str_has_prefix(last->name, stem))
		return last;
	struct part *first = find(whole, stem);
	if (first && gathers)
		return first;
	last = part_create(first ? g_strdup_printf("%s%d", stem, ++first->namesakes)
				 : g_strdup(stem));
	g_ptr_array_add(whole->parts, last);
	g_hash_table_insert(whole->by_name, last->name, last);
	return last;
}

static char *name_section(const struct ini_text *ini, int index)
{
	const struct ini_section *section = &ini->sections[index];
	if (section->name && section->is_read)
		return text_fold(section->name);
	return section->kind == HEADING_SHOW ? g_strdup(SHOW) : ini_text_line(ini, section->line);
}

/* However it is spelt; NULL for any other line. */
static char *name_key(const struct ini_text *ini, int line)
{
	g_autofree char *text = ini_text_line(ini, line);
	CLEAN_INI_LINE read = {0};
	if (ini->lines[line].kind != INI_KEY || !ini_read_key(text, &read, &(struct error){0}) ||
	    !read.name)
		return NULL;
	const char *language;
	g_autofree char *written = language_split_key(read.name, &language);
	g_autofree char *key = g_strdelimit(g_ascii_strdown(written, -1), "_ ", '-');
	return language ? g_strdup_printf("%s[%s]", key, language) : g_steal_pointer(&key);
}

static void add_lines(struct part *whole, const char *scene, const char *section,
		      const struct ini_text *ini, int start, int end)
{
	for (int line = start; line < end; line++) {
		g_autofree char *key = name_key(ini, line), *text = ini_text_line(ini, line);
		const char *entry = ini->lines[line].kind == INI_SECTION ? "["
									 : key ?: g_strstrip(text);
		const char *names[] = {[SCENE] = scene, [SECTION] = section, [ENTRY] = entry};
		struct part *part = whole;
		for (enum depth depth = WHOLE; depth <= ENTRY; depth++) {
			bool gathers = depth == ENTRY ? key != NULL : g_str_equal(section, SHOW);
			part = depth == WHOLE ? whole : extend(part, names[depth], gathers);
			ini_text_copy(ini, part->text, line, line + 1);
		}
	}
}

/* The blank lines above a section go with it, so that one added last comes with its own. */
static struct part *divide(const char *text)
{
	g_autoptr(GString) file = g_string_new(text);
	struct ini_text ini;
	ini_text_init(&ini, file);
	struct part *whole = part_create(NULL);
	/* On every side, so that no scene can get above the show's own zones. */
	extend(whole, "", false);
	int line = ini.section_count ? ini.sections[0].start : ini.line_count;
	add_lines(whole, "", "", &ini, 0, line);
	g_autofree char *scene = g_strdup("");
	for (int i = 0; i < ini.section_count; line = ini.sections[i++].end) {
		g_autofree char *section = name_section(&ini, i);
		if (ini.sections[i].kind == HEADING_SCENE) {
			g_free(scene);
			scene = g_strdup(section);
		}
		add_lines(whole, g_str_equal(section, SHOW) ? "" : scene, section, &ini, line,
			  ini.sections[i].end);
	}
	add_lines(whole, "]", "", &ini, line, ini.line_count);
	ini_text_finish(&ini);
	return whole;
}

static bool is_same(const struct part *a, const struct part *b)
{
	return a && b ? g_string_equal(a->text, b->text) : a == b;
}

static char *trimmed(const struct part *part)
{
	return g_strstrip(g_strdup(part ? part->text->str : ""));
}

static bool says_same(const struct part *a, const struct part *b)
{
	g_autofree char *first = trimmed(a), *second = trimmed(b);
	return g_str_equal(first, second);
}

/* The names of the parts that every side has, in this side's order, a line each. */
static char *list_order(const struct part *const *sides, enum side side)
{
	GString *order = g_string_new(NULL);
	for (unsigned i = 0; i < count_of(sides[side]); i++) {
		const char *name = part_at(sides[side], i)->name;
		bool is_plain = g_str_has_suffix(name, "\n") && !strchr("\n[]", *name);
		if (is_plain && find(sides[BASE], name) && find(sides[THEIRS], name) &&
		    find(sides[OURS], name))
			g_string_append(order, name);
	}
	return g_string_free(order, false);
}

/* The side whose order stays. */
static enum side choose_order(const struct part *const *sides, json_t *clashes)
{
	g_autofree char *base = list_order(sides, BASE), *theirs = list_order(sides, THEIRS);
	g_autofree char *ours = list_order(sides, OURS);
	if (g_str_equal(ours, base))
		return THEIRS;
	if (!g_str_equal(theirs, base) && !g_str_equal(theirs, ours))
		json_array_append_new(clashes,
				      json_pack("[ss]", g_strchomp(ours), g_strchomp(theirs)));
	return OURS;
}

/* What only the other side has goes after what it follows there. */
static void list_names(GQueue *names, const struct part *leader, const struct part *other)
{
	g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
	for (unsigned i = 0; i < count_of(leader); i++) {
		g_queue_push_tail(names, part_at(leader, i)->name);
		g_hash_table_insert(places, names->tail->data, names->tail);
	}
	GList *last = NULL;
	for (unsigned i = 0; i < count_of(other); i++) {
		GList *place = g_hash_table_lookup(places, part_at(other, i)->name);
		if (!place)
			g_queue_insert_after(names, last, part_at(other, i)->name);
		last = place ?: last ? last->next : names->head;
	}
}

static void merge(GString *result, const struct part *const *sides, enum depth depth,
		  json_t *clashes);

static void merge_parts(GString *result, const struct part *const *sides, enum depth depth,
			json_t *clashes)
{
	enum side leader = choose_order(sides, clashes);
	GQueue names = G_QUEUE_INIT;
	list_names(&names, sides[leader], sides[leader == OURS ? THEIRS : OURS]);
	for (const char *name; (name = g_queue_pop_head(&names));) {
		const struct part *parts[SIDES];
		for (enum side side = BASE; side < SIDES; side++)
			parts[side] = find(sides[side], name);
		merge(result, parts, depth + 1, clashes);
	}
}

/* A side that lacks the part is NULL. */
static void merge(GString *result, const struct part *const *sides, enum depth depth,
		  json_t *clashes)
{
	const struct part *base = sides[BASE], *theirs = sides[THEIRS], *ours = sides[OURS];
	bool both_changed =
		!is_same(ours, base) && !is_same(theirs, base) && !is_same(ours, theirs);
	if (both_changed && ours && theirs && depth < ENTRY) {
		merge_parts(result, sides, depth, clashes);
		return;
	}
	const struct part *kept =
		(both_changed ? says_same(ours, base) : is_same(ours, base)) ? theirs : ours;
	if (kept == ours && both_changed && !says_same(theirs, base) && !says_same(theirs, ours)) {
		g_autofree char *our_lines = trimmed(ours), *their_lines = trimmed(theirs);
		json_array_append_new(clashes, json_pack("[ss]", our_lines, their_lines));
	}
	if (kept)
		g_string_append(result, kept->text->str);
}

char *ini_merge(const char *base, const char *theirs, const char *ours, json_t *clashes)
{
	struct part *sides[SIDES] = {divide(base), divide(theirs), divide(ours)};
	GString *result = g_string_new(NULL);
	merge(result, (const struct part *const *)sides, WHOLE, clashes);
	for (enum side side = BASE; side < SIDES; side++)
		part_destroy(sides[side]);
	return g_string_free(result, false);
}
