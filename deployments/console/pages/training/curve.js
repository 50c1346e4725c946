// A job's loss against its progress.
import { svg } from "../../lib/dom.js";
import { number, percent, t } from "../../lib/words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [520, 200, 44, 500, 10, 174];
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

/** The next round number above the peak, of which a quarter is round too. */
function ceiling(peak) {
  const unit = 10 ** Math.floor(Math.log10(peak));
  return unit * [1.2, 1.6, 2, 4, 6, 8, 10].find((step) => step * unit >= peak);
}

export function curve(losses) {
  const top = ceiling(Math.max(1e-3, ...losses.map(([, loss]) => loss)));
  const x = (progress) => LEFT + progress * (RIGHT - LEFT);
  const y = (loss) => BOTTOM - (loss / top) * (BOTTOM - TOP);
  const points = losses.map(([progress, loss]) => `${x(progress)},${y(loss)}`).join(" ");
  const [first, last] = [losses[0], losses.at(-1)];
  return svg(
    "svg.curve",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t("train.curve", { first: number(first[1]), last: number(last[1]) }),
    },
    QUARTERS.map((part) => [
      svg("line", { x1: LEFT, x2: RIGHT, y1: y(part * top), y2: y(part * top) }),
      svg("text", { x: LEFT - 8, y: y(part * top) + 4, "text-anchor": "end" }, number(part * top, 4)),
      svg("text", { x: x(part), y: HEIGHT - 6, "text-anchor": "middle" }, percent(part)),
    ]),
    svg("polygon", { points: `${x(first[0])},${BOTTOM} ${points} ${x(last[0])},${BOTTOM}` }),
    svg("polyline", { points }),
    svg("circle", { cx: x(last[0]), cy: y(last[1]), r: 4 }),
  );
}
