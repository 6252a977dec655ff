/* Preloaded into mpv, which names vkms's one modifier; Mesa's software driver takes none. */
#include <gbm.h>

struct gbm_surface *gbm_surface_create_with_modifiers(struct gbm_device *gbm, uint32_t width,
						      uint32_t height, uint32_t format,
						      const uint64_t *modifiers
						      __attribute__((unused)),
						      const unsigned count __attribute__((unused)))
{
	return gbm_surface_create(gbm, width, height, format,
				  GBM_BO_USE_SCANOUT | GBM_BO_USE_RENDERING);
}
