// Which move some touches of the board mean. A move has ways, and a way is the places to touch.

/** @import { LegalMove } from "../../engine/protocol.js" */

/**
 * The moves that the touched places could still become, and the places that could come next.
 * @param {LegalMove[]} moves
 * @param {string[]} touched
 */
export function narrow(moves, touched) {
  const ways = moves.flatMap((move, index) =>
    move.ways
      .filter((way) => touched.every((place) => way.includes(place)))
      .map((way) => ({ way, index })),
  );
  const whole = ways.filter(({ way }) => way.length === touched.length);
  // A stone may go from either of two squares to the other.
  const inOrder = whole.filter(({ way }) => way.every((place, at) => place === touched[at]));
  /** @param {typeof ways} some */
  const indices = (some) => [...new Set(some.map(({ index }) => index))];
  const finished = indices(inOrder.length > 0 ? inOrder : whole);
  return {
    candidates: whole.length === ways.length ? finished : indices(ways),
    finished,
    next: new Set(ways.flatMap(({ way }) => way)),
  };
}

/**
 * A move is made as soon as no other fits. A second touch of a place makes the move that needs no
 * more, or else lets that place go.
 * @param {LegalMove[]} moves
 * @param {string[]} touched
 * @param {string} place
 * @returns {{ touched: string[], move?: number }}
 */
export function touch(moves, touched, place) {
  const before = narrow(moves, touched);
  if (touched.includes(place)) {
    if (before.finished.length === 1) return { touched: [], move: before.finished[0] };
    return { touched: touched.filter((other) => other !== place) };
  }
  const now = before.next.has(place) ? [...touched, place] : [place];
  const { candidates } = narrow(moves, now);
  if (candidates.length === 1) return { touched: [], move: candidates[0] };
  return { touched: candidates.length > 0 ? now : [] };
}
