// Moving, resizing and snapping boxes. A box is [x, y, width, height] in fractions, and a pin [x, y].

const SMALLEST = 0.02;
export const SCREEN = [0, 0, 1, 1];

const clamp = (number, least, most) => Math.max(least, Math.min(number, most));

/** @type {(box: number[], frame: number[]) => number[]} From fractions of a frame to the screen's. */
export const outOf = (box, frame) => box.map((n, i) => (i < 2 ? frame[i] + n * frame[i + 2] : n * frame[i]));
/** @type {(box: number[], frame: number[]) => number[]} The other way. */
export const into = (box, frame) => box.map((n, i) => (i < 2 ? (n - frame[i]) / frame[i + 2] : n / frame[i]));

/** @type {(box: number[], axis: number) => number[]} Its start, middle and end. */
export const linesOf = (box, axis) => [0, 0.5, 1].map((share) => box[axis] + share * (box[axis + 2] ?? 0));

/**
 * As it can be written: within the frame, to a hundredth of a per cent.
 * @type {(box: number[]) => number[]}
 */
export function tidy(box) {
  const round = (n) => Math.round(n * 10000) / 10000;
  const size = box.slice(2).map((n) => clamp(round(n), 0.0001, 1));
  return [...[0, 1].map((axis) => round(clamp(box[axis], 0, 1 - (size[axis] ?? 0)))), ...size];
}

/**
 * Moves it, or some of its edges.
 * @param {number[]} box
 * @param {number[]} by
 * @param {number[] | null} edges For each axis -1 (the start), 0 or 1 (the end); null moves all.
 * @param {{lines: number[][], reach: number[], grid: number}} [snap] By axis: what attracts an edge
 *   or the middle, and from how far. Where nothing does, it goes to the grid.
 * @returns {{box: number[], guides: number[]}} `guides` are the lines that it is held by.
 */
export function dragged(box, by, edges, snap) {
  const result = [...box];
  const guides = [];
  for (const axis of [0, 1]) {
    const edge = edges?.[axis];
    if (edge === 0) continue;
    const [start, middle, end] = linesOf(box, axis);
    const movers = edge ? [edge < 0 ? start : end] : [start, middle, end];
    let shift = by[axis];
    if (snap && shift) {
      const [nearest] = snap.lines[axis]
        .flatMap((line) =>
          movers.map((mover) => ({ line, miss: Math.abs(mover + shift - line), shift: line - mover })))
        .filter(({ miss }) => miss < snap.reach[axis])
        .sort((a, b) => a.miss - b.miss);
      guides[axis] = nearest?.line;
      shift = nearest?.shift ?? Math.round((movers[0] + shift) / snap.grid) * snap.grid - movers[0];
    }
    const least = Math.min(SMALLEST, end - start);
    result[axis] = edge > 0 ? start : edge ? clamp(start + shift, 0, end - least) : start + shift;
    if (edge) result[axis + 2] = (edge > 0 ? clamp(end + shift, start + least, 1) : end) - result[axis];
  }
  return { box: tidy(result), guides };
}
