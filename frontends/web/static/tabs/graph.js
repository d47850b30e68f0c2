// A review's evaluation graph. The server gives its geometry, in percent.

import { el, svg } from "../dom.js";

const at = (x, y) => ({ left: `${x}%`, top: `${y}%` });
const rule = (d) => svg("path", { class: "rule", d });

/** In percent. */
const MARK = { width: 5, height: 19 };

/** A mark that would cover another is moved up or down, toward the middle. */
function apart(marks) {
  const spots = [];
  for (let { x, y } of marks) {
    const step = y < 50 ? 4 : -4;
    const covers = (spot) => x - spot.x < MARK.width && Math.abs(y - spot.y) < MARK.height;
    while (spots.some(covers) && 0 < y + step && y + step < 100) y += step;
    spots.push({ x, y });
  }
  return spots;
}

/** A click goes to a ply, or to a moment. */
export function graphOf({ graph, scores, chapters, moments }, ply, goToPly, goToMoment) {
  const plies = scores.length - 1;
  const xOf = (each) => (100 * each) / plies;
  const half = (side, y) =>
    svg(
      "svg",
      { y, height: 50, viewBox: `0 ${y} 100 50`, preserveAspectRatio: "none" },
      svg("polygon", { class: side, points: `0,50 ${graph.points} 100,50` }),
    );
  const onclick = ({ currentTarget, clientX }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    goToPly(Math.round((plies * (clientX - left)) / width));
  };
  const plot = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", onclick },
    svg("title", {}, "White is better above the middle line, and Black below it"),
    half("white", 0),
    half("black", 50),
    graph.levels.map(({ y }) => rule(`M0 ${y}H100`)),
    chapters.slice(1).map(({ start }) => rule(`M${xOf(start)} 0V100`)),
    svg("polyline", { points: graph.points }),
    ply <= plies && svg("path", { class: "now", d: `M${xOf(ply)} 0V100` }),
  );
  const spots = apart(moments);
  const marks = moments.map((moment, n) => {
    const attributes = {
      style: at(spots[n].x, spots[n].y),
      title: `${moment.moves} ${moment.kind}`,
      tabindex: -1,
      onclick: () => goToMoment(moment),
    };
    return el(`button.number.${moment.ink}`, attributes, moment.label);
  });
  return el(
    "div.graph",
    {},
    plot,
    graph.levels.map(({ y, label }) => el("span.level", { style: at(0, y) }, label)),
    graph.ticks.map(({ x, label }) => el("span.tick", { style: at(x, 100) }, label)),
    marks,
  );
}
