/* The far end of snd_aloop.
 *
 *   listen PCM   prints the loudest sample of the next quarter of a second
 *   eld CARD     gives the card's device 1 the ELD of a screen, as a PC's HDMI port has */
#include <alsa/asoundlib.h>

enum { RATE = 48000, FRAMES = RATE / 4 };

static int listen_to(const char *name)
{
	static short samples[2 * FRAMES];
	snd_pcm_t *pcm;
	if (snd_pcm_open(&pcm, name, SND_PCM_STREAM_CAPTURE, 0) < 0 ||
	    snd_pcm_set_params(pcm, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, 2, RATE, 0,
			       1000000) < 0 ||
	    snd_pcm_start(pcm) < 0)
		return 1;
	int loudest = 0;
	for (long i = 2 * snd_pcm_readi(pcm, samples, FRAMES); i-- > 0;)
		loudest = abs(samples[i]) > loudest ? abs(samples[i]) : loudest;
	printf("%d\n", loudest);
	return 0;
}

static int add_eld(const char *name)
{
	char eld[32] = {[16] = 0x4c, 0x2d, 1, 2};
	snd_ctl_t *card;
	snd_ctl_elem_id_t *id;
	snd_ctl_elem_info_t *info;
	snd_ctl_elem_value_t *value;
	snd_ctl_elem_id_alloca(&id);
	snd_ctl_elem_info_alloca(&info);
	snd_ctl_elem_value_alloca(&value);
	snd_ctl_elem_id_set_interface(id, SND_CTL_ELEM_IFACE_PCM);
	snd_ctl_elem_id_set_device(id, 1);
	snd_ctl_elem_id_set_name(id, "ELD");
	snd_ctl_elem_info_set_id(info, id);
	snd_ctl_elem_value_set_id(value, id);
	snd_ctl_elem_set_bytes(value, eld, sizeof eld);
	return snd_ctl_open(&card, name, 0) < 0 ||
	       snd_ctl_add_bytes_elem_set(card, info, 1, sizeof eld) < 0 ||
	       snd_ctl_elem_write(card, value) < 0;
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	return strcmp(argv[1], "eld") == 0 ? add_eld(argv[2]) : listen_to(argv[2]);
}
