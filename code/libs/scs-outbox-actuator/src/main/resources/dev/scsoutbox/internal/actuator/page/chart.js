// A sample's place follows its time, and the line breaks where there are none.
import { clock } from "./format.js";

const MIN_SPAN = 30000;
const GAP = 5000;
const MARGIN = 16;

export function chart(svg, samples, valueOf, format) {
  const { width, height } = svg.getBoundingClientRect();
  const end = samples[samples.length - 1].time;
  const start = Math.min(samples[0].time, end - MIN_SPAN);
  const peak = Math.max(...samples.map(valueOf));
  const floor = height - MARGIN;
  const x = (sample) => (sample.time - start) / (end - start) * width;
  const point = (sample) => `${x(sample)},${floor - valueOf(sample) / Math.max(1, peak) * (floor - MARGIN)}`;
  const shape = (tag, attributes, label = "") => {
    const node = document.createElementNS(svg.namespaceURI, tag);
    Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
    node.textContent = label;
    return node;
  };

  const stretches = [];
  samples.forEach((sample, index) => {
    if (index === 0 || sample.time - samples[index - 1].time > GAP) stretches.push([]);
    stretches[stretches.length - 1].push(sample);
  });
  svg.replaceChildren(
    shape("line", { class: "axis", x1: 0, x2: width, y1: floor, y2: floor }),
    ...stretches.flatMap((some) => {
      const points = [some[0], ...some].map(point).join(" ");
      return [
        shape("polygon", { class: "area", points: `${x(some[0])},${floor} ${points} ${x(some[some.length - 1])},${floor}` }),
        shape("polyline", { class: "line", points }),
      ];
    }),
    shape("text", { x: 0, y: MARGIN / 2 }, `peak ${format(peak)}`),
    shape("text", { x: 0, y: height }, clock(start).split(" ")[0]),
    shape("text", { x: width, y: height, "text-anchor": "end" }, clock(end)));
}
