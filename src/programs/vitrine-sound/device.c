#include "programs/vitrine-sound/device.h"

#include <glib.h>

#include "base/clock.h"

#define CHUNK (SOUND_CHUNK_FRAMES * SECOND / SOUND_RATE)
#define PERIOD (15 * MILLISECOND)
#define BUFFER (240 * MILLISECOND)
/* A stream that starts is heard only after what is queued, so that is little until it runs dry. */
#define FIRST_AHEAD (60 * MILLISECOND)
#define MORE_AHEAD (30 * MILLISECOND)
#define STUCK_AFTER (3 * SECOND)

static int64_t duration(int64_t frames)
{
	return frames * SECOND / SOUND_RATE;
}

static int set_format(snd_pcm_t *pcm)
{
	snd_pcm_hw_params_t *format;
	snd_pcm_hw_params_alloca(&format);
	unsigned period = PERIOD / 1000, buffer = BUFFER / 1000;
	int result = MIN(snd_pcm_hw_params_any(pcm, format), 0);
	result = result ?: snd_pcm_hw_params_set_access(pcm, format, SND_PCM_ACCESS_RW_INTERLEAVED);
	result = result ?: snd_pcm_hw_params_set_format(pcm, format, SND_PCM_FORMAT_S16);
	result = result ?: snd_pcm_hw_params_set_channels(pcm, format, 2);
	result = result ?: snd_pcm_hw_params_set_rate(pcm, format, SOUND_RATE, 0);
	if (result < 0)
		return result;
	/* Wishes, which a device is free to refuse. */
	snd_pcm_hw_params_set_period_time_near(pcm, format, &period, NULL);
	snd_pcm_hw_params_set_buffer_time_near(pcm, format, &buffer, NULL);
	return snd_pcm_hw_params(pcm, format);
}

static int set_pace(struct device *device)
{
	snd_pcm_uframes_t buffer, period;
	int result = snd_pcm_get_params(device->pcm, &buffer, &period);
	if (result < 0)
		return result;
	device->length = duration((int64_t)buffer);
	device->ahead = MAX(FIRST_AHEAD, 2 * duration((int64_t)period) + CHUNK);
	snd_pcm_sw_params_t *pace;
	snd_pcm_sw_params_alloca(&pace);
	snd_pcm_sw_params_current(device->pcm, pace);
	snd_pcm_sw_params_set_start_threshold(
		device->pcm, pace, MIN(buffer / 2, (snd_pcm_uframes_t)4 * SOUND_CHUNK_FRAMES));
	return snd_pcm_sw_params(device->pcm, pace);
}

static int close_on_error(struct device *device, int result)
{
	if (result < 0)
		device_close(device);
	return MIN(result, 0);
}

int device_open(struct device *device, const char *name)
{
	device_close(device);
	/* ALSA reads each card's definitions once, and would not know one plugged in since. */
	snd_config_update_free_global();
	int result = snd_pcm_open(&device->pcm, name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
	if (result >= 0)
		result = set_format(device->pcm);
	if (result >= 0)
		result = set_pace(device);
	device->written_at = clock_now();
	return close_on_error(device, result);
}

void device_close(struct device *device)
{
	g_clear_pointer(&device->pcm, snd_pcm_close);
}

static int recover(struct device *device, int result)
{
	if (result == -EPIPE)
		device->ahead = MIN(device->ahead + MORE_AHEAD, device->length);
	if (result == -EPIPE || result == -ESTRPIPE)
		result = snd_pcm_prepare(device->pcm);
	return close_on_error(device, result == -EAGAIN ? 0 : result);
}

int device_poll(struct device *device, int *chunks)
{
	snd_pcm_sframes_t room = 0, delay = 0;
	int result = device->pcm ? snd_pcm_avail_delay(device->pcm, &room, &delay) : 0;
	int64_t now = clock_now(), ahead = device->pcm ? device->ahead : FIRST_AHEAD;
	if (result < 0) {
		device->due = now;
		*chunks = (int)(ahead / CHUNK);
		return recover(device, result);
	}
	/* A sound server's delay is more than its queue. A file has neither, and goes by the clock.
	 */
	device->due = delay > 0 ? now + duration(delay) : MAX(device->due, now);
	int64_t queued = delay > 0 ? device->length - duration(room) : device->due - now;
	*chunks = (int)MAX(0, (ahead - queued + CHUNK / 2) / CHUNK);
	if (device->pcm)
		*chunks = MIN(*chunks, room / SOUND_CHUNK_FRAMES);
	bool stuck = device->pcm && !*chunks && now - device->written_at > STUCK_AFTER;
	return close_on_error(device, stuck ? -ETIMEDOUT : 0);
}

int device_write(struct device *device, const struct sound_chunk *chunk)
{
	device->due += CHUNK;
	if (!device->pcm)
		return 0;
	device->written_at = clock_now();
	return recover(device,
		       (int)snd_pcm_writei(device->pcm, chunk->samples, SOUND_CHUNK_FRAMES));
}
