/* The GLES2 context of a card, and the buffers that rotate between it and the screen. */
#pragma once

#include "backend/kms/card.h"

struct swapchain;
struct swap_image;

/* The context is current from here on, whatever happens to the buffers. */
struct swapchain *swapchain_create(const struct card *card, uint32_t primary_plane,
				   struct error *error);
void swapchain_destroy(struct swapchain *swapchain);
/* The longest side that can be both drawn and scanned out. */
int swapchain_max_side(const struct swapchain *swapchain);
/* A new size needs every image released first, and takes the old picture off the screen. */
bool swapchain_resize(struct swapchain *swapchain, int width, int height, struct error *error);

int swapchain_age(const struct swapchain *swapchain);
/* Ends the frame, and gives its image, held once; NULL with no memory. */
struct swap_image *swapchain_swap(struct swapchain *swapchain);
/* Marks all that has been drawn so far. The second says, without waiting, if the GPU has done it.
 */
void swapchain_mark(struct swapchain *swapchain);
bool swapchain_passed_mark(const struct swapchain *swapchain);

/* Nothing is drawn into an image while it is held. All of these take NULL. */
struct swap_image *swap_image_hold(struct swap_image *image);
void swap_image_release(struct swap_image *image);
/* With its alpha, for an overlay, or without. 0 if the card refuses. */
uint32_t swap_image_framebuffer(struct swap_image *image, bool blended);
