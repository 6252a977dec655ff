#include "media/model.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/color.h"
#include "base/path.h"
#include "base/problems.h"
#include "media/job.h"
#include "media/model-files.h"
#include "media/skin.h"
#include "wire/budget.h"
#include "wire/wire.h"

G_STATIC_ASSERT(MODEL_MOST_FILES <= (int)WIRE_MAX_FDS);
G_STATIC_ASSERT(sizeof(struct model_request) <= WIRE_MAX_BYTES);

enum { LONGEST_TEXTURE = 4096 };

struct model {
	struct media *media;
	char *folder, *paths[MODEL_MOST_FILES + 1];
	int path_count;
	int64_t total_bytes;
	struct model_request request;
	struct job *job;
	bool has_libraries; /* its further files are of materials */
	const struct model_notes *notes;
	const struct mesh_data *mesh;
	struct error problem;

	int64_t texels;
	const struct model_look *look;
	struct model_search *search;
	struct skin *skins[LOOK_MOST_IMAGES]; /* NULL where the file was not found */
	GPtrArray *warnings;
};

G_STATIC_ASSERT(sizeof(struct model_need) < sizeof(struct model_notes));

static bool is_need(const void *bytes, size_t size)
{
	return size == sizeof(struct model_need) && memchr(bytes, '\0', MODEL_NAME_SIZE);
}

static bool is_answer(const void *bytes, size_t size, bool (*rest_valid)(const void *, size_t))
{
	const struct model_notes *notes = bytes;
	return is_need(bytes, size) ||
	       (size > sizeof *notes && memchr(notes->omitted, '\0', sizeof notes->omitted) &&
		rest_valid(notes + 1, size - sizeof *notes));
}

static bool valid(const void *bytes, size_t size)
{
	return is_answer(bytes, size, mesh_data_valid);
}

static bool valid_painted(const void *bytes, size_t size)
{
	return is_answer(bytes, size, look_valid);
}

static void warn(const struct model *model, GPtrArray *warnings, const char *lack,
		 const char *cause)
{
	g_autofree char *name = g_filename_display_basename(model->paths[0]);
	g_autofree char *text = g_strdup_printf("\"%s\" is shown without %s%s%s", name, lack,
						cause ? ": " : "", cause ?: "");
	g_autofree char *valid_text = g_utf8_make_valid(text, -1);
	problems_note(warnings, valid_text);
}

static void warn_of_image(const struct model *model, GPtrArray *warnings, uint32_t image,
			  const char *cause)
{
	g_autofree char *lack =
		g_strdup_printf("its texture \"%s\"", model->look->images[image].name);
	warn(model, warnings, lack, cause);
}

static void fail(struct model *model, const char *cause)
{
	g_autofree char *name = g_filename_display_basename(model->paths[0]);
	error_set(&model->problem, "cannot show \"%s\": %s", name, cause);
}

static void finished(void *data, const struct blob *result, const char *problem);

static void start(struct model *model)
{
	job_destroy(model->job);
	struct job_spec spec = {
		.program = "vitrine-model",
		.paths = (const char *const *)model->paths,
		.request = &model->request,
		.request_size = sizeof model->request,
		.deadline = (20 + 4 * (model->total_bytes >> 20)) * SECOND,
		.most_bytes = sizeof(struct model_notes) + sizeof(struct model_look) +
			      sizeof(struct mesh_data) +
			      (size_t)model->request.most_triangles * 3 *
				      (sizeof(struct mesh_vertex) + sizeof(struct mesh_paint) +
				       sizeof(uint16_t)),
		.valid = model->request.painted ? valid_painted : valid,
		.done = finished,
		.data = model,
	};
	model->job = job_start(model->media, &spec);
}

static int64_t size_of(const char *path)
{
	struct stat file;
	return stat(path, &file) == 0 ? file.st_size : 0;
}

/* Takes over `path`. */
static void start_with(struct model *model, char *path, const char *name)
{
	g_strlcpy(model->request.names[model->path_count], name, MODEL_NAME_SIZE);
	model->paths[model->path_count++] = path;
	model->total_bytes += MIN(size_of(path), MODEL_MOST_BYTES);
	start(model);
}

/* An OBJ's materials. When both files are renamed, the name inside it is not. */
static void supply_library(struct model *model, struct model_need need)
{
	const char *own = model->paths[0];
	g_autofree char *directory = g_path_get_dirname(own), *name = g_path_get_basename(own);
	g_autofree char *namesake = g_strdup_printf(
		"%.*s.mtl", (int)((strrchr(name, '.') ?: strchr(name, '\0')) - name), name);
	model->has_libraries = true;
	struct error error = {"it names too many libraries of them"};
	g_autofree char *path = NULL;
	if (model->path_count < MODEL_MOST_FILES)
		path = model_find_file(model->folder, directory, need.name, &error)
			       ?: path_resolve(model->folder, directory, namesake,
					       &(struct error){0});
	if (path && size_of(path) > 0) {
		start_with(model, g_steal_pointer(&path), need.name);
		return;
	}
	if (path)
		error_set(&error, "\"%s\" is empty", need.name);
	warn(model, model->warnings, "its materials", error.text);
	model->request.lacks_library = true;
	start(model);
}

static void supply(struct model *model, struct model_need need)
{
	g_autofree char *directory = g_path_get_dirname(model->paths[0]);
	g_autofree char *unescaped = g_uri_unescape_string(need.name, NULL);
	struct error error;
	char *path = NULL;
	if (model->path_count == MODEL_MOST_FILES)
		error_set(&error, "it is spread over more than %d files; save it as one .glb",
			  MODEL_MOST_FILES);
	else
		path = path_resolve(model->folder, directory, unescaped ? unescaped : need.name,
				    &error);
	if (path)
		start_with(model, path, need.name);
	else
		fail(model, error.text);
}

static void request_skin(struct model *model, uint32_t number, const char *path)
{
	enum { BYTES_A_TEXEL = 6, SHARE_OF_BUDGET = 4 }; /* with its mipmaps */
	const struct model_look *look = model->look;
	int64_t texels =
		MIN(model->texels, (int64_t)budget_size() / SHARE_OF_BUDGET / BYTES_A_TEXEL);
	int longest = MIN(gfx_caps(media_gfx(model->media))->max_texture, LONGEST_TEXTURE);
	struct skin_request request = {look->images[number].span, longest,
				       MIN(texels / look->image_count, (int64_t)longest * longest),
				       look->images[number].keeps_alpha};
	model->skins[number] = skin_request(model->media, path, &request);
}

static bool is_embedded(const struct model *model, const struct look_image *image)
{
	return image->file >= 0 && image->file < model->path_count;
}

static bool is_wanted(const struct model *model, uint32_t image)
{
	bool wanted = !model->request.colors_only;
	for (uint32_t i = 0; i < model->look->material_count; i++)
		wanted |= model->look->materials[i].maps[MAP_COLOR].image == (int)image;
	return wanted;
}

static void request_skins(void *data)
{
	struct model *model = data;
	const struct model_search *search = model->search;
	for (uint32_t i = 0, sought = 0; i < model->look->image_count; i++) {
		const struct look_image *image = &model->look->images[i];
		bool embedded = is_embedded(model, image);
		const char *path =
			embedded ? model->paths[image->file] : search->paths->pdata[sought];
		if (path && is_wanted(model, i))
			request_skin(model, i, path);
		else if (is_wanted(model, i))
			warn_of_image(model, model->warnings, i, search->causes->pdata[sought]);
		sought += !embedded;
	}
	model->mesh = look_mesh(model->look);
}

/* Its textures are sought beside a library of materials, or else beside the model. */
static void take_look(struct model *model, const struct model_look *look)
{
	struct model_search *search =
		model_search_create(model->media, model->folder, request_skins, model);
	model->look = look;
	model->search = search;
	for (int i = model->has_libraries ? model->path_count - 1 : 0; i >= 0; i--)
		g_ptr_array_add(search->directories, g_path_get_dirname(model->paths[i]));
	for (uint32_t i = 0; i < look->image_count; i++)
		if (!is_embedded(model, &look->images[i]))
			g_ptr_array_add(search->names, g_strdup(look->images[i].name));
	if (search->names->len)
		model_search_start(search);
	else
		request_skins(model);
}

static void take_model(struct model *model, const struct model_notes *notes)
{
	model->notes = notes;
	if (notes->omitted[0])
		warn(model, model->warnings, notes->omitted, NULL);
	if (model->request.painted)
		take_look(model, (const struct model_look *)(notes + 1));
	else
		model->mesh = (const struct mesh_data *)(notes + 1);
}

static void finished(void *data, const struct blob *result, const char *problem)
{
	struct model *model = data;
	const struct model_need *need = result ? result->bytes : NULL;
	if (!result)
		fail(model, problem);
	else if (!is_need(result->bytes, result->size))
		take_model(model, result->bytes);
	else if (need->is_library && !model->request.lacks_library)
		supply_library(model, *need);
	else
		supply(model, *need);
}

struct model *model_request(struct media *media, const char *folder, const char *path,
			    int most_triangles, struct model_colors colors)
{
	struct model *model = g_new0(struct model, 1);
	model->media = media;
	model->folder = g_strdup(folder);
	model->request.most_triangles = most_triangles;
	model->request.painted = colors.texels > 0;
	model->request.colors_only = colors.only;
	model->texels = colors.texels;
	model->warnings = problems_create();
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *extension = g_ascii_strdown(strrchr(name, '.') ?: "", -1);
	start_with(model, g_strdup(path), extension);
	return model;
}

void model_release(struct model *model)
{
	if (!model)
		return;
	model_search_release(model->search);
	job_destroy(model->job);
	for (int i = 0; i < LOOK_MOST_IMAGES; i++)
		skin_release(model->skins[i]);
	g_ptr_array_unref(model->warnings);
	for (int i = 0; i < model->path_count; i++)
		g_free(model->paths[i]);
	g_free(model->folder);
	g_free(model);
}

const struct mesh_data *model_mesh(const struct model *model)
{
	for (struct skin *const *skin = model->skins; skin < model->skins + LOOK_MOST_IMAGES;
	     skin++)
		if (*skin && !skin_texture(*skin) && !skin_problem(*skin))
			return NULL;
	return model->mesh;
}

GPtrArray *model_list_warnings(const struct model *model)
{
	GPtrArray *warnings = problems_create();
	for (unsigned i = 0; i < model->warnings->len; i++)
		problems_note(warnings, model->warnings->pdata[i]);
	for (uint32_t i = 0; i < LOOK_MOST_IMAGES; i++)
		if (model->skins[i] && skin_problem(model->skins[i]))
			warn_of_image(model, warnings, i, skin_problem(model->skins[i]));
	return warnings;
}

bool model_z_is_up(const struct model *model)
{
	return model->notes->z_is_up;
}

const struct model_look *model_look(const struct model *model)
{
	return model->look;
}

struct texture *model_texture(const struct model *model, int image)
{
	return image >= 0 && model->skins[image] ? skin_texture(model->skins[image]) : NULL;
}

static float brightness_of(const struct model *model, const struct mesh_paint *paint)
{
	const struct look_material *material =
		&model->look->materials[MIN(paint->material, MESH_MAX_MATERIALS - 1)];
	int8_t image = material->maps[MAP_COLOR].image;
	float own =
		color_luma((struct color){paint->color[0], paint->color[1], paint->color[2]}) / 255;
	if (model_texture(model, image))
		return own * skin_brightness(model->skins[image],
					     (struct point){paint->uv[0], paint->uv[1]});
	const float *plain = material->plain;
	return image == LOOK_NO_IMAGE
		       ? own
		       : own * color_luma((struct color){plain[0], plain[1], plain[2]});
}

float model_white(const struct model *model)
{
	enum { SAMPLES = 512, LEVELS = 64 };
	const struct mesh_data *mesh = model->mesh;
	const struct mesh_paint *paints = (const void *)(mesh->vertices + mesh->vertex_count);
	int counts[LEVELS + 1] = {0}, level = LEVELS;
	for (size_t i = 0; i < SAMPLES; i++) {
		float brightness = brightness_of(model, &paints[i * mesh->vertex_count / SAMPLES]);
		counts[(int)(LEVELS * fminf(fmaxf(brightness, 0), 1))]++;
	}
	for (int paler = counts[level]; paler < SAMPLES / 10;)
		paler += counts[--level];
	return (float)level / LEVELS;
}

const char *model_problem(const struct model *model)
{
	return model->problem.text[0] ? model->problem.text : NULL;
}
