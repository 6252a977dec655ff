#include "programs/vitrine-video/profile.h"

#include <glib.h>
#include <lcms2.h>

struct profile {
	cmsHTRANSFORM to_srgb;
};

/* Most profiles are one or another maker's sRGB. */
static bool changes_colours(cmsHTRANSFORM transform)
{
	enum { UNSEEN = 2 };
	static const uint8_t probes[] = {200, 60, 60,  255, 60, 200, 60, 255,
					 60,  60, 200, 255, 40, 40,  40, 255};
	uint8_t result[sizeof probes];
	cmsDoTransform(transform, probes, result, sizeof probes / 4);
	for (size_t i = 0; i < sizeof probes; i++)
		if (abs(result[i] - probes[i]) > UNSEEN)
			return true;
	return false;
}

struct profile *profile_create(const AVBufferRef *icc)
{
	cmsHPROFILE own = icc ? cmsOpenProfileFromMem(icc->data, icc->size) : NULL;
	if (!own)
		return NULL;
	cmsHPROFILE srgb = cmsCreate_sRGBProfile();
	struct profile *profile = g_new(struct profile, 1);
	profile->to_srgb = cmsCreateTransform(own, TYPE_RGBA_8, srgb, TYPE_RGBA_8,
					      INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_COPY_ALPHA);
	cmsCloseProfile(srgb);
	cmsCloseProfile(own);
	if (!profile->to_srgb || !changes_colours(profile->to_srgb))
		g_clear_pointer(&profile, profile_destroy);
	return profile;
}

void profile_destroy(struct profile *profile)
{
	if (profile && profile->to_srgb)
		cmsDeleteTransform(profile->to_srgb);
	g_free(profile);
}

void profile_apply(const struct profile *profile, AVFrame *rgba)
{
	cmsDoTransformLineStride(profile->to_srgb, rgba->data[0], rgba->data[0], rgba->width,
				 rgba->height, rgba->linesize[0], rgba->linesize[0], 0, 0);
}
