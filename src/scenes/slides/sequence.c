#include "scenes/slides/sequence.h"

/* A lot's low bits make it unique, and leave one free next to it. */
enum { LOW_BITS = 16 };
#define THIRD ((UINT64_C(1) << 62) / 3)
_Static_assert(2 * MOST_SLIDES + 2 < 1 << LOW_BITS, "a card's number must fit");

static uint64_t scramble(uint64_t mark, uint32_t seed, int lap)
{
	uint64_t bits =
		mark + ((uint64_t)seed << 32 | (uint32_t)lap) * UINT64_C(0x9e3779b97f4a7c15);
	for (int round = 0; round < 2; round++)
		bits = (bits ^ bits >> 31) * UINT64_C(0xd6e8feb86659fd93);
	return bits >> 2;
}

/* What came in the last third of one lap is kept from the first third of the next. */
static uint64_t draw_lot(const struct sequence *sequence, uint64_t mark, struct place place)
{
	uint64_t lot = scramble(mark, sequence->seed, place.lap);
	if (lot < THIRD && scramble(mark, sequence->seed, place.lap - 1) >= 2 * THIRD)
		lot += THIRD;
	return lot >> LOW_BITS << LOW_BITS | (uint64_t)(place.card + 1) << 1;
}

/* Two can only take turns. */
static bool is_shuffled(const struct sequence *sequence)
{
	return sequence->shuffled && sequence->deck->count > 2;
}

static uint64_t lot_of(const struct sequence *sequence, const struct seam *seam, int card)
{
	if (!is_shuffled(sequence))
		return card + 1;
	return card == seam->card ? seam->lot
				  : draw_lot(sequence, sequence->deck->cards[card].mark,
					     (struct place){card, seam->lap});
}

/* The card whose lot is nearest to `from` in that direction, or -1. */
static int nearest(const struct sequence *sequence, const struct seam *seam, uint64_t from,
		   int direction)
{
	const struct deck *deck = sequence->deck;
	int best = -1;
	uint64_t least = UINT64_MAX;
	for (int card = 0; card < deck->count; card++) {
		uint64_t lot = lot_of(sequence, seam, card);
		uint64_t distance = direction > 0 ? lot - from : from - lot;
		if ((direction > 0 ? lot > from : lot < from) && distance <= least &&
		    !deck->cards[card].broken) {
			least = distance;
			best = card;
		}
	}
	return best;
}

static const struct seam *seam_of(struct sequence *sequence, int lap)
{
	struct seam *seam = &sequence->seams[(unsigned)lap % G_N_ELEMENTS(sequence->seams)];
	if (seam->known && seam->lap == lap)
		return seam;
	*seam = (struct seam){true, lap, -1};
	int first = is_shuffled(sequence) ? nearest(sequence, seam, 0, 1) : -1;
	if (first < 0 ||
	    first != nearest(sequence, &(struct seam){true, lap - 1, -1}, UINT64_MAX, -1))
		return seam;
	int second = nearest(sequence, seam, lot_of(sequence, seam, first), 1);
	if (second >= 0)
		*seam = (struct seam){true, lap, first, lot_of(sequence, seam, second) + 1};
	return seam;
}

static struct place beyond(struct sequence *sequence, int lap, uint64_t lot, int direction)
{
	int card = nearest(sequence, seam_of(sequence, lap), lot, direction);
	if (card >= 0 || !sequence->loops)
		return (struct place){card, lap};
	lap += direction;
	return (struct place){nearest(sequence, seam_of(sequence, lap),
				      direction > 0 ? 0 : UINT64_MAX, direction),
			      lap};
}

struct place sequence_first(struct sequence *sequence)
{
	return beyond(sequence, 0, 0, 1);
}

struct place sequence_step(struct sequence *sequence, struct place from, int direction)
{
	/* A second try is for when all but two are broken, and a seam cannot part them. */
	struct place to = from;
	for (int tries = 0; tries < 2 && to.card == from.card; tries++)
		to = beyond(sequence, to.lap, lot_of(sequence, seam_of(sequence, to.lap), to.card),
			    direction);
	return to.card == from.card ? NOWHERE : to;
}

struct place sequence_find(struct sequence *sequence, uint64_t mark, struct place was)
{
	for (int card = 0; card < sequence->deck->count; card++)
		if (sequence->deck->cards[card].mark == mark)
			return (struct place){card, was.lap};
	struct place next = beyond(
		sequence, was.lap,
		is_shuffled(sequence) ? draw_lot(sequence, mark, was) : (uint64_t)was.card, 1);
	return next.card >= 0 ? next : sequence_first(sequence);
}

int sequence_rank(struct sequence *sequence, struct place place)
{
	const struct seam *seam = seam_of(sequence, place.lap);
	uint64_t own = lot_of(sequence, seam, place.card);
	int rank = 0;
	for (int card = 0; card < sequence->deck->count; card++)
		rank += lot_of(sequence, seam, card) < own;
	return rank;
}
