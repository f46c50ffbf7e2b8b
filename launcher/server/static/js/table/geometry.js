// The layout of the table for any size of screen. Angles are degrees clockwise, as on the machine.

const SAMPLES = 360;
const SQUARENESS = 3; // 2 would be an ellipse. More leaves room in the middle of a crowded table.
const LAUNCHER_RADIUS = 2.6; // This is in the units that `layOut` chooses.
const SMALLEST_SEAT_PX = 44;
const PHONE_PX = 600;

function unitsAcross(width, seats, hasNoPile) {
  if (width > PHONE_PX) return seats > 6 ? 36 : 29;
  return hasNoPile && seats <= 4 ? 19 : 24;
}

/**
 * Returns sizes and seat positions in pixels. `hasNoPile` means that nothing lies beside the
 * Launcher.
 */
export function layOut({ width, height }, seats, hasNoPile) {
  const crowded = seats > 6;
  const unit = Math.max(
    12,
    Math.min(width / unitsAcross(width, seats, hasNoPile), height / (crowded ? 19 : 15.5)),
  );
  const roomy = width > PHONE_PX;
  const seatsAcross = crowded && !roomy ? 4.6 : seats > 4 ? 3.9 : 3.2;
  const seat = {
    width: Math.min(unit * (roomy ? 7.4 : 6.8), width / seatsAcross),
    height: Math.max(SMALLEST_SEAT_PX, unit * 3.1),
  };
  const reach = { x: (width - seat.width) / 2, y: (height - seat.height) / 2 };
  const places = spreadAroundTable(reach, seat, seats);

  // The pile and the die lie either side of the Launcher, as large as the seats leave room for.
  const launcherRadius = LAUNCHER_RADIUS * unit;
  const clearOf = ({ x, y }) =>
    Math.max(
      (Math.abs(x) - seat.width / 2 - launcherRadius) / 4,
      (Math.abs(y) - seat.height / 2) / 2.8,
    );
  const pile = Math.max(0.85 * unit, Math.min(1.3 * unit, ...places.map(clearOf)));
  const aside = launcherRadius + 2 * pile;
  return { unit, seat, pile, aside, places };
}

/**
 * Spaces the seats evenly around the edge, starting at the near side. It ignores their real angles.
 */
function spreadAroundTable(reach, seat, seats) {
  const edge = [];
  let length = 0;
  for (let sample = 0; sample <= SAMPLES; sample++) {
    const turn = (2 * Math.PI * sample) / SAMPLES;
    const [across, down] = [-Math.sin(turn), Math.cos(turn)];
    const radius =
      (Math.abs(across) ** SQUARENESS + Math.abs(down) ** SQUARENESS) ** (-1 / SQUARENESS);
    const [x, y] = [reach.x * radius * across, reach.y * radius * down];
    const last = edge.at(-1) ?? { x, y };
    length += Math.max(Math.abs(x - last.x) / seat.width, Math.abs(y - last.y) / seat.height);
    edge.push({ x, y, length });
  }
  // Four players take the corners, which keeps the middle clear for the pile.
  const shift = seats === 4 ? 0.5 : 0;
  return Array.from({ length: seats }, (_, place) => {
    const wanted = (length * (place + shift)) / seats;
    return edge.find((point) => point.length >= wanted - 1e-6) ?? edge[0];
  });
}

const clockwise = (from, to) => (((to - from) % 360) + 360) % 360;
const bearingOf = ({ x, y }) => (Math.atan2(x, -y) * 180) / Math.PI;

/**
 * Converts the machine's angle to a bearing on the screen, where 0 is up. It interpolates between
 * seats, so that the picture points at a seat when the machine does.
 */
export function screenBearing(angle, seats, places) {
  if (seats.length < 2) return angle + 180;
  const behind = seats.map((seat) => clockwise(seat.angle, angle + 0.1));
  const from = behind.indexOf(Math.min(...behind));
  const to = (from + 1) % seats.length;
  const share = behind[from] / (clockwise(seats[from].angle, seats[to].angle) || 360);
  const start = bearingOf(places[from]);
  return start + Math.min(share, 1) * clockwise(start, bearingOf(places[to]));
}
