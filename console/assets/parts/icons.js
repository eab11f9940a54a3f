import { svg } from "../lib/dom.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const SHIELD = "M12 3l8 3v6c0 4.5-3.2 7.8-8 9-4.8-1.2-8-4.5-8-9V6z";
const BUBBLE = "M5 3.5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2v-10a2 2 0 0 1 2-2z";

const PATHS = {
  tick: `${CIRCLE}M8 12.4l2.8 2.8 5.4-6`,
  warning: "M12 3.5L22 20H2zM12 10v4.5M12 17.2v.1",
  question: `${BUBBLE}M9.8 8.7a2.2 2.2 0 1 1 3.3 1.9c-.7.4-1.1.8-1.1 1.4M12 14.6v.1`,
  stop: "M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM8 12h8",
  empty: "M10.1 3.2a9 9 0 0 1 3.8 0M16.9 4.5a9 9 0 0 1 2.6 2.6M20.8 10.1a9 9 0 0 1 0 3.8M19.5 16.9a9 9 0 0 1-2.6 2.6"
    + "M13.9 20.8a9 9 0 0 1-3.8 0M7.1 19.5a9 9 0 0 1-2.6-2.6M3.2 13.9a9 9 0 0 1 0-3.8M4.5 7.1a9 9 0 0 1 2.6-2.6",
  cross: "M4 4h16v16H4zM9 9l6 6M15 9l-6 6",
  void: `${CIRCLE}M5.7 18.3L18.3 5.7`,
  bubble: `${BUBBLE}M7.5 8.5h9M7.5 12.5h6`,
  list: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  checklist: "M12 7h8M12 17h8M3.5 7l2 2 3.5-4M3.5 17l2 2 3.5-4",
  shield: `${SHIELD}M8.7 12l2.4 2.4 4.3-4.8`,
  breach: `${SHIELD}M12 8v5M12 16v.1`,
  file: "M6 3h8l5 5v13H6zM14 3v5h5",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  repeat: "M20 12a8 8 0 1 1-2.6-5.9M18 2.5v4h-4",
  tray: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 2.5h5L16 13h5",
  bars: "M4 4v16h16M8.5 16v-4M13 16V7M17.5 16v-6",
  upload: "M12 16V5M7.5 9l4.5-4.5L16.5 9M5 20h14",
  scales: "M12 4v16M7 20h10M5 7h14M5 7l-3 7a3.2 3.2 0 0 0 6 0zM19 7l-3 7a3.2 3.2 0 0 0 6 0z",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  globe: `${CIRCLE}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5a7.5 6 0 0 1 15 0",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  back: "M14.5 6l-6 6 6 6",
};

/** Decoration: the words beside it carry the meaning. */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
