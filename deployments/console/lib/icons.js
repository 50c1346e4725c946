// Line icons on a 24-unit grid.
import { svg } from "./dom.js";

const PATHS = {
  person: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zM4 21c0-4 3.5-6 8-6s8 2 8 6",
  playground: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5",
  review: "M4 4h16v16H4zM8 12l3 3 5-6",
  training: "M4 4v16h16M8 7c1 6 4 8 11 9",
  erasures: "M9 20l-5-5L15 4l6 6-10 10zM9 10l6 6M11 20h9",
  health: "M3 12h4l3-7 4 14 3-7h4",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
