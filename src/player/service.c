#include "player/service.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "control/child.h"
#include "doctor/survey.h"
#include "player/overrides.h"
#include "ui/overlays.h"

static const char *pin(void *data)
{
	return unit_value(((struct service *)data)->unit, SECTION_UNIT, UNIT_PIN)->text;
}

static json_t *status(void *data)
{
	const struct service *service = data;
	return service->status(service->data);
}

static void opened(void *data)
{
	visitors_cancel(((struct service *)data)->visitors, ROLE_NOTICE);
}

static bool save_panel(void *data, struct error *error)
{
	struct service *service = data;
	const struct scene *current = stage_current(service->stage);
	if (!current)
		return error_set(error, "no scene is playing");
	if (!saved_store_panel(service->saved, current, error))
		return false;
	override_saved(service->changes, service->saved);
	return true;
}

static bool set_calibration(struct service *service, const float matrix[6], struct error *error)
{
	if (!saved_store_calibration(service->saved, matrix, error))
		return false;
	saved_get_calibration(service->saved, visitors_pointers(service->visitors)->calibration);
	return true;
}

static bool calibrate(void *data, const float correction[6], struct error *error)
{
	struct pointers corrected = *visitors_pointers(((struct service *)data)->visitors);
	pointers_correct(&corrected, correction);
	return set_calibration(data, corrected.calibration, error);
}

static bool reset_calibration(void *data, struct error *error)
{
	return set_calibration(data, (float[])CALIBRATION_NONE, error);
}

static void cancel_report(void *data)
{
	g_clear_pointer(&((struct service *)data)->doctor, child_destroy);
}

static void on_report(void *data, json_t *report)
{
	struct service *service = data;
	service_set_report(stage_overlay(service->stage, ROLE_SERVICE), json_incref(report));
	cancel_report(service);
}

static void on_no_report(void *data)
{
	struct service *service = data;
	service->doctor = NULL;
	on_report(service, NULL);
}

/* Devices may take seconds to answer, so a program of its own asks them. */
static bool order_report(void *data)
{
	static const char *const command[] = {
		"vitrine-player", "doctor",     "--json", "--supervised",
		"--facts",        "/dev/stdin", NULL};
	struct service *service = data;
	json_auto_t *now = status(service);
	json_auto_t *known = json_pack("{s{so so}}", "facts", "player", survey_player(now, NULL),
				       "unit", survey_unit(service->unit));
	auto_close int input = memfd_create("facts", MFD_CLOEXEC);
	if (json_dumpfd(known, input, 0) == 0)
		service->doctor =
			child_start(service->loop, command, input,
				    (struct child_listener){on_report, on_no_report, service},
				    &(struct error){0});
	return service->doctor != NULL;
}

void service_attach(struct service *service)
{
	static const struct service_calls calls = {pin,          status,       opened,
						   save_panel,   calibrate,    reset_calibration,
						   order_report, cancel_report};
	service_connect(stage_overlay(service->stage, ROLE_SERVICE), &calls, service);
	saved_get_calibration(service->saved, visitors_pointers(service->visitors)->calibration);
}
