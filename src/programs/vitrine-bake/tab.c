#include "programs/vitrine-bake/tab.h"

#include <png.h>
#include <string.h>

#include "base/clock.h"
#include "base/embedded.h"
#include "base/member.h"
#include "programs/vitrine-bake/server.h"

#define LOCAL_REFUSAL "Not allowed to load local resource: "
/* A script may ask for a file and never read it. */
#define LONGEST_FILE (2 * SECOND)

extern const struct embedded_file embedded_bake[];

struct tab {
	struct browser *browser;
	struct tab_spec spec;
	char *context, *target, *session;
	bool loaded, has_asked;
	GHashTable *requests; /* the ids of those that are under way */
};

static void note_exception(struct tab *tab, const json_t *details)
{
	const char *name = server_name_in(member_text(details, "url"));
	const char *cause = member_text(json_object_get(details, "exception"), "description");
	if (name)
		loaf_note(tab->spec.loaf, "a script failed at %.*s:%d: %.*s",
			  (int)strcspn(name, "?#"), name,
			  (int)member_number(details, "lineNumber") + 1, (int)strcspn(cause, "\n"),
			  cause);
}

static void follow_request(struct tab *tab, const char *method, const json_t *params)
{
	const char *id = member_text(params, "requestId"), *type = member_text(params, "type");
	if (g_str_equal(method, "Network.requestWillBeSent") && !g_str_equal(type, "Media") &&
	    !g_str_equal(type, "Document")) {
		tab->has_asked = true;
		g_hash_table_add(tab->requests, g_strdup(id));
	} else if (g_str_has_prefix(method, "Network.loadingF")) {
		g_hash_table_remove(tab->requests, id);
	}
}

static void on_event(void *data, const char *session, const char *method, const json_t *params)
{
	struct tab *tab = data;
	const char *logged = member_text(json_object_get(params, "entry"), "text");
	if (g_str_equal(method, "Fetch.requestPaused"))
		server_answer(tab->browser, tab->spec.folder, tab->spec.loaf, params);
	else if (g_strcmp0(session, tab->session) != 0)
		return;
	else if (g_str_equal(method, "Page.frameStoppedLoading"))
		tab->loaded |= g_str_equal(member_text(params, "frameId"), tab->target);
	else if (g_str_equal(method, "Page.javascriptDialogOpening"))
		browser_tell(tab->browser, session, "Page.handleJavaScriptDialog",
			     json_pack("{sb}", "accept", true));
	else if (g_str_equal(method, "Runtime.exceptionThrown"))
		note_exception(tab, json_object_get(params, "exceptionDetails"));
	else if (g_str_has_prefix(logged, LOCAL_REFUSAL))
		loaf_note(tab->spec.loaf, "\"%s\" was refused: it is outside the show's folder",
			  logged + strlen(LOCAL_REFUSAL));
	else
		follow_request(tab, method, params);
}

static char *call_for_text(struct tab *tab, const char *method, json_t *params, const char *key,
			   struct error *error)
{
	json_auto_t *result = browser_call(tab->browser, tab->session, method, params, error);
	return result ? g_strdup(member_text(result, key)) : NULL;
}

static void tell(struct tab *tab, const char *method, json_t *params)
{
	browser_tell(tab->browser, tab->session, method, params);
}

static void furnish(struct tab *tab)
{
	static const char *const DOMAINS[] = {"Inspector.enable", "Page.enable", "Runtime.enable",
					      "Log.enable", "Network.enable"};
	const struct loaf *loaf = tab->spec.loaf;
	/* A page's own globals may take these names. */
	g_autoptr(GString) script = g_string_new(
		"if (window === top) ((innerWidth, innerHeight, {URL, fetch, scheduler}) => {\n");
	for (const struct embedded_file *file = embedded_bake; file->name; file++)
		g_string_append(script, file->bytes);
	g_string_append_printf(script, "})(%d, %d, window);", loaf->width, loaf->height);

	for (size_t i = 0; i < G_N_ELEMENTS(DOMAINS); i++)
		tell(tab, DOMAINS[i], NULL);
	tell(tab, "Page.setBypassCSP", json_pack("{sb}", "enabled", true));
	tell(tab, "Emulation.setDeviceMetricsOverride",
	     json_pack("{si si si si si sb}", "width", loaf->width, "height", loaf->height,
		       "screenWidth", loaf->width, "screenHeight", loaf->height,
		       "deviceScaleFactor", 1, "mobile", false));
	if (tab->spec.language) {
		tell(tab, "Emulation.setLocaleOverride",
		     json_pack("{ss}", "locale", tab->spec.language));
		tell(tab, "Emulation.setUserAgentOverride",
		     json_pack("{ss ss}", "userAgent", "", "acceptLanguage", tab->spec.language));
	}
	tell(tab, "Page.addScriptToEvaluateOnNewDocument",
	     json_pack("{ss}", "source", script->str));
}

/* In a context of its own, so that no other page's storage or service worker changes what it reads.
 */
static bool attach(struct tab *tab, struct error *error)
{
	tab->context =
		call_for_text(tab, "Target.createBrowserContext", NULL, "browserContextId", error);
	if (!tab->context)
		return false;
	tell(tab, "Browser.setDownloadBehavior",
	     json_pack("{ss ss}", "behavior", "deny", "browserContextId", tab->context));
	json_t *blank =
		json_pack("{ss ss}", "url", "about:blank", "browserContextId", tab->context);
	if (!(tab->target = call_for_text(tab, "Target.createTarget", blank, "targetId", error)))
		return false;
	tab->session = call_for_text(tab, "Target.attachToTarget",
				     json_pack("{ss sb}", "targetId", tab->target, "flatten", true),
				     "sessionId", error);
	return tab->session != NULL;
}

static bool load(struct tab *tab, struct error *error)
{
	furnish(tab);
	json_auto_t *furnished = tab_evaluate(tab, "0", error);
	if (!furnished)
		return false;

	g_autofree char *name = g_uri_escape_string(tab->spec.name, "/", false);
	g_autofree char *url = g_strconcat(SERVER_ORIGIN "/", name, tab->spec.ending, NULL);
	g_autofree char *refusal = call_for_text(tab, "Page.navigate",
						 json_pack("{ss}", "url", url), "errorText", error);
	if (!refusal || *refusal)
		return refusal && error_set(error, "the browser cannot open it (%s)", refusal);
	tab->loaded = false;
	for (int64_t deadline = browser_deadline(); !tab->loaded;)
		if (!browser_wait(tab->browser, deadline, error))
			return false;
	/* Its mouse starts in the corner, and would light whatever scrolls by. */
	tell(tab, "Input.dispatchMouseEvent",
	     json_pack("{ss si si}", "type", "mouseMoved", "x", -100, "y", -100));
	return true;
}

struct tab *tab_open(struct browser *browser, const struct tab_spec *spec, struct error *error)
{
	struct tab *tab = g_new(struct tab, 1);
	*tab = (struct tab){browser, *spec,
			    .requests =
				    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
	browser_listen(browser, on_event, tab);
	if (attach(tab, error) && load(tab, error))
		return tab;
	tab_close(tab);
	return NULL;
}

void tab_close(struct tab *tab)
{
	if (tab->context)
		json_decref(browser_call(tab->browser, NULL, "Target.disposeBrowserContext",
					 json_pack("{ss}", "browserContextId", tab->context),
					 &(struct error){0}));
	browser_listen(tab->browser, NULL, NULL);
	g_hash_table_unref(tab->requests);
	g_free(tab->context);
	g_free(tab->target);
	g_free(tab->session);
	g_free(tab);
}

json_t *tab_evaluate(struct tab *tab, const char *expression, struct error *error)
{
	json_auto_t *result = browser_call(tab->browser, tab->session, "Runtime.evaluate",
					   json_pack("{ss sb sb}", "expression", expression,
						     "awaitPromise", true, "returnByValue", true),
					   error);
	const json_t *thrown =
		json_object_get(json_object_get(result, "exceptionDetails"), "exception");
	const char *cause = member_text(thrown, "description");
	if (thrown)
		error_set(error, "it cannot be measured: %.*s", (int)strcspn(cause, "\n"), cause);
	if (!result || thrown)
		return NULL;
	return json_incref(json_object_get(json_object_get(result, "result"), "value"))
		       ?: json_null();
}

bool tab_wait_for_files(struct tab *tab)
{
	int64_t deadline = clock_now() + LONGEST_FILE;
	while (g_hash_table_size(tab->requests) > 0 &&
	       browser_wait(tab->browser, deadline, &(struct error){0}))
		continue;
	g_hash_table_remove_all(tab->requests);
	bool had_asked = tab->has_asked;
	tab->has_asked = false;
	return had_asked;
}

uint8_t *tab_picture(struct tab *tab, struct error *error)
{
	const struct loaf *loaf = tab->spec.loaf;
	g_autofree char *text = call_for_text(
		tab, "Page.captureScreenshot",
		json_pack("{ss sb}", "format", "png", "optimizeForSpeed", true), "data", error);
	if (!text)
		return NULL;
	size_t size;
	g_autofree guchar *packed = g_base64_decode(text, &size);
	g_autofree uint8_t *rgba = g_malloc_n(loaf->height, 4 * (size_t)loaf->width);
	png_image png = {.version = PNG_IMAGE_VERSION};
	bool fits = png_image_begin_read_from_memory(&png, packed, size) &&
		    (int)png.width == loaf->width && (int)png.height == loaf->height;
	png.format = PNG_FORMAT_RGBA;
	fits = fits && png_image_finish_read(&png, NULL, rgba, 0, NULL);
	png_image_free(&png);
	if (!fits)
		error_set(error, "the browser cannot picture it at %dx%d", loaf->width,
			  loaf->height);
	return fits ? g_steal_pointer(&rgba) : NULL;
}
