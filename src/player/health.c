#include "player/health.h"

#include "base/member.h"
#include "base/problems.h"
#include "doctor/sensors.h"

void health_describe(json_t *status, GPtrArray *problems)
{
	json_object_update_new(status, sensors_glance("/"));
	json_object_set_new(status, "addresses", sensors_addresses());
	if (member_number(status, "temperature") >= SENSORS_HOT)
		g_ptr_array_add(problems,
				g_strdup_printf("the board is at %.0f °C, and slows down to cool",
						member_number(status, "temperature")));
	if (member_is_true(status, "undervoltage"))
		problems_note(problems, "undervoltage: the power supply or its cable is too weak");
	else if (member_is_true(status, "undervoltage_since_boot"))
		problems_note(problems, "undervoltage earlier: the power supply has been too weak");
}
