#include "scenes/shader/uniforms.h"

#include <math.h>

enum { MOST_NUMBERS = 3 * MAX_FINGERS };

/* With zeros after them, for a uniform that is declared wider than its host has it. */
struct numbers {
	float at[MOST_NUMBERS];
};

bool uniforms_follow(struct uniforms *uniforms, const struct event *event)
{
	if (event->type == EVENT_KEY || event->type == EVENT_WHEEL)
		return false;
	struct grip *grip = &uniforms->grip;
	if (event->type == EVENT_DOWN && grip->count == 0) {
		uniforms->leader = event->pointer;
		uniforms->pressed_at = event->at;
		uniforms->pressed = uniforms->clicked = true;
	}
	grip_follow(grip, event);
	for (int i = 0; i < MAX_POINTERS && !grip->down[uniforms->leader]; i++)
		if (grip->down[i])
			uniforms->leader = i;
	if (grip->count > 0)
		uniforms->pointer = uniforms->dragged_to = grip->at[uniforms->leader];
	else if (event->type == EVENT_HOVER)
		uniforms->pointer = event->at;
	uniforms->pointed |= event->type != EVENT_CANCEL;
	return true;
}

/* As gl_FragCoord counts: in the shader's own pixels, from the bottom left. */
static struct point in_shader(const struct uniforms *uniforms, struct point at)
{
	return (struct point){at.x * uniforms->width / uniforms->view_width,
			      (uniforms->view_height - at.y) * uniforms->height /
				      uniforms->view_height};
}

/* In whole pixels, as Shadertoy has it. The press's x is negative once the finger has lifted, and
 * its y after one frame. */
static struct numbers mouse(const struct uniforms *uniforms)
{
	if (!uniforms->pressed)
		return (struct numbers){0};
	struct point drag = in_shader(uniforms, uniforms->dragged_to);
	struct point press = in_shader(uniforms, uniforms->pressed_at);
	return (struct numbers){{floorf(drag.x), floorf(drag.y),
				 floorf(press.x) * (uniforms->grip.count ? 1 : -1),
				 floorf(press.y) * (uniforms->clicked ? 1 : -1)}};
}

static struct numbers touches(const struct uniforms *uniforms)
{
	struct numbers numbers = {0};
	for (int i = 0, count = 0; i < MAX_POINTERS && count < MOST_NUMBERS; i++) {
		if (!uniforms->grip.down[i])
			continue;
		struct point at = in_shader(uniforms, uniforms->grip.at[i]);
		numbers.at[count++] = at.x;
		numbers.at[count++] = at.y;
		numbers.at[count++] = 1;
	}
	return numbers;
}

/* Whatever is no clip keeps the shader's own time, and so stands in for missing music. */
static struct inlet_facts facts_of(const struct uniforms *uniforms, const struct source *source)
{
	struct inlet_facts facts = {0};
	if (source->medium)
		facts = inlets_facts(uniforms->inlets, source->medium);
	if (source->buffer) {
		struct rect size = recipe_size(source->buffer, uniforms->width, uniforms->height);
		facts = (struct inlet_facts){buffers_texture(uniforms->buffers, source->buffer),
					     size.width, size.height};
	}
	facts.seconds = facts.moves ? facts.seconds : uniforms->seconds;
	return facts;
}

static struct numbers of_channels(const struct uniforms *uniforms, const struct recipe_pass *pass,
				  bool times)
{
	struct numbers numbers = {0};
	float *at = numbers.at;
	for (int channel = 0; channel < CHANNELS; channel++) {
		struct inlet_facts facts = facts_of(uniforms, &pass->channels[channel]);
		if (times) {
			*at++ = facts.seconds;
		} else {
			*at++ = facts.width;
			*at++ = facts.height;
			*at++ = facts.width > 0;
		}
	}
	return numbers;
}

#define NUMBERS(...) ((struct numbers){{__VA_ARGS__}})

static struct numbers numbers_for(const struct uniforms *uniforms, const struct recipe_pass *pass,
				  const struct feed *feed)
{
	struct inlet_facts source = facts_of(uniforms, &feed->source);
	struct point at = in_shader(uniforms, uniforms->pointer);
	const float *date = uniforms->date;
	switch (feed->quantity) {
	case FEED_SIZE:
		return NUMBERS(uniforms->width, uniforms->height, 1);
	case FEED_RESIZED:
		return NUMBERS(uniforms->resized);
	case FEED_ONE:
		return NUMBERS(1);
	case FEED_IDENTITY_3:
		return NUMBERS([0] = 1, [4] = 1, [8] = 1);
	case FEED_IDENTITY_4:
		return NUMBERS([0] = 1, [5] = 1, [10] = 1, [15] = 1);
	case FEED_SAMPLE_RATE:
		return NUMBERS(44100);
	case FEED_FRAME_RATE:
		return NUMBERS(uniforms->rate);
	case FEED_FRAME_MILLISECONDS:
		return NUMBERS(1000 / uniforms->rate);
	case FEED_CHANNEL_SIZES:
	case FEED_CHANNEL_TIMES:
		return of_channels(uniforms, pass, feed->quantity == FEED_CHANNEL_TIMES);
	case FEED_SOURCE_SIZE:
		return NUMBERS(source.width, source.height, source.width > 0);
	case FEED_SOURCE_LENGTH:
		return NUMBERS(source.length);
	case FEED_SOURCE_LOADED:
		return NUMBERS(source.width > 0);
	case FEED_SOURCE_TIME:
		return NUMBERS(source.seconds);
	case FEED_TIME:
		return NUMBERS(uniforms->seconds);
	case FEED_STEP:
		return NUMBERS(uniforms->step);
	case FEED_FRAME:
		return NUMBERS(uniforms->frame);
	case FEED_DATE:
		return NUMBERS(date[0], date[1], date[2], date[3]);
	case FEED_POINTER:
		return NUMBERS(at.x, at.y);
	case FEED_HOVER:
		return NUMBERS(at.x, uniforms->pointed ? at.y : 0);
	case FEED_MOUSE:
		return mouse(uniforms);
	case FEED_TOUCHES:
		return touches(uniforms);
	case FEED_TOUCH_COUNT:
		return NUMBERS(MIN(uniforms->grip.count, MAX_FINGERS));
	case FEED_SAMPLER:
		break;
	}
	return NUMBERS(0);
}

static void bind(const struct uniforms *uniforms, struct gfx *gfx, const struct feed *feed)
{
	struct texture *texture = facts_of(uniforms, &feed->source).texture;
	if (texture)
		texture_set_reading(texture, feed->source.filter,
				    (uint8_t[]){feed->source.wrap, feed->source.wrap}, false);
	gfx_bind(gfx, feed->name, texture ?: &(struct texture){0});
}

void uniforms_set(const struct uniforms *uniforms, struct gfx *gfx,
		  const struct pass_of_piece *pass)
{
	for (unsigned i = 0; i < pass->feeds->len; i++) {
		const struct feed *feed = &g_array_index(pass->feeds, struct feed, i);
		if (feed->quantity == FEED_SAMPLER)
			bind(uniforms, gfx, feed);
		else
			gfx_set(gfx, feed->name, numbers_for(uniforms, pass->recipe, feed).at,
				MOST_NUMBERS);
	}
}
