#include "programs/vitrine-load/sketch.h"

#include <vips/vips.h>

#include "programs/vitrine-load/sketch-contour.h"
#include "programs/vitrine-load/sketch-form.h"
#include "programs/vitrine-load/sketch-hatch.h"
#include "programs/vitrine-load/sketch-plate.h"
#include "programs/vitrine-load/sketch-tone.h"

/* From stroke to stroke, in pixels at 1080p. No screen can show them closer than the fine. */
static const float BOLD_PITCH = 6, FINE_PITCH = 3;
static const float LEAST_UNIT = 0.55f, LEAST_TONE = 0.002f;
static const float CROSS_PITCH = 1.2f, CROSS_TURN = -0.95f;

static float luma_of(const uint8_t rgb[3])
{
	return color_luma((struct color){rgb[0], rgb[1], rgb[2]});
}

/* Gives the subject pixels of its own, which the caller frees. */
static uint8_t *reduce(struct subject *subject, const struct image *image, struct rect area,
		       float scale)
{
	g_autoptr(GObject) owner = G_OBJECT(vips_image_new());
	VipsImage **t = (VipsImage **)vips_object_local_array(VIPS_OBJECT(owner), 3);
	t[0] = vips_image_new_from_memory(image->rgba, (size_t)image->width * image->height * 4,
					  image->width, image->height, 4, VIPS_FORMAT_UCHAR);
	if (!t[0] || vips_crop(t[0], &t[1], area.x, area.y, area.width, area.height, NULL) ||
	    vips_resize(t[1], &t[2], 1.0 / scale, "kernel", VIPS_KERNEL_LINEAR, NULL))
		return NULL;
	uint8_t *rgba = vips_image_write_to_memory(t[2], NULL);
	subject->width = t[2]->Xsize;
	subject->height = t[2]->Ysize;
	subject->stride = (size_t)subject->width * 4;
	subject->rgba = rgba;
	return rgba;
}

static void hatch(const struct plate *plate, enum cut cut, struct hatch_spec spec)
{
	g_autoptr(GArray) strokes = hatch_lay(&spec);
	plate_cut(plate, cut, strokes);
}

/* The plate may be the subject's own pixels, so it is not touched until they have been studied. */
static void engrave(const struct plate *plate, const struct subject *subject, float pitch)
{
	struct slopes slopes = subject_slopes(subject);
	g_autoptr(GArray) contours = contours_trace(subject, &slopes);
	struct flow grain = flow_of_grain(subject, &slopes);
	struct plane busy = slopes_busy(&slopes, grain.cell);
	slopes_finish(&slopes);
	struct flow form = form_find(subject, &grain, &busy);
	plane_finish(&busy);
	flow_blur(&grain, 2.5f * subject->unit);
	struct tone tone = tone_find(subject, &grain);
	flow_finish(&grain);

	plate_prepare(plate, &tone);
	plane_finish(&tone.accents);
	plate_cut(plate, CUT_CONTOUR, contours);
	hatch(plate, CUT_HATCH, (struct hatch_spec){&form, &tone.shade, LEAST_TONE, pitch});
	hatch(plate, CUT_CROSS,
	      (struct hatch_spec){&form, &tone.shade, PLATE_CROSSED, CROSS_PITCH * pitch,
				  CROSS_TURN});
	plane_finish(&tone.shade);
	flow_finish(&form);
}

bool sketch(struct image *image, struct rect area, const uint8_t paper[3], const uint8_t ink[3],
	    float detail)
{
	/* A screen past 1080p shows the same drawing, more finely cut. */
	float size = sqrtf((float)image->width * image->height / (1920 * 1080));
	size_t stride = (size_t)image->width * 4;
	struct plate plate = {area.width, area.height, image->rgba + area.y * stride + area.x * 4,
			      stride, fmaxf(size, 1)};
	struct subject subject = {area.width,
				  area.height,
				  plate.pixels,
				  stride,
				  clampf(size, LEAST_UNIT, 1),
				  detail,
				  luma_of(ink) > luma_of(paper)};
	g_autofree uint8_t *reduced = NULL;
	if (size > 1 && !(reduced = reduce(&subject, image, area, size)))
		return false;
	/* In whole pixels, or level lines would beat against the screen's rows. */
	float pitch = roundf(size / mixf(1 / BOLD_PITCH, 1 / FINE_PITCH, detail));
	engrave(&plate, &subject, fmaxf(pitch, FINE_PITCH) / plate.scale);
	plate_print(&plate, paper, ink);
	return true;
}
