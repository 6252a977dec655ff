// A month's bars. Places across are percentages, so that text keeps its size at any width.
import { element } from "../dom.js";
import { dayName, figure } from "./words.js";

const TOP = 22;
const BASE = 222;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// A whole, round step of which at most four reach `most`.
function stepFor(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most / 4, 1)));
  return [1, 2, 5, 10].map((times) => times * power).find((step) => 4 * step >= most);
}

const short = (value) => value.toLocaleString("en", { notation: "compact" });

/**
 * Pointing at a day, or the arrow keys, give its `text` in a line below. `state.day` lasts.
 * @type {(days: {date: string, value: number, text: string}[], title: string,
 *   state: {day?: string}) => HTMLElement}
 */
export function bars(days, title, state) {
  const most = Math.max(1, ...days.map((day) => day.value));
  const step = stepFor(most);
  const steps = Math.ceil(most / step);
  const height = (value) => (value / (steps * step)) * (BASE - TOP);
  const across = (place) => `${(100 * place) / days.length}%`;

  const rules = Array.from({ length: steps + 1 }, (_, index) => {
    const y = BASE - height(index * step);
    return shape("g", { class: "rule" }, shape("line", { x1: 0, x2: "100%", y1: y, y2: y }),
      shape("text", { x: -8, y: y + 4 }, index * step < 1000 ? figure(index * step) : short(index * step)));
  });
  const columns = days.map(({ date, value }, index) => {
    const weekday = new Date(date).getUTCDay();
    const tall = value && Math.max(height(value), 2);
    const x = across(index + 0.5);
    return shape("g", { class: `day${weekday % 6 ? "" : " weekend"}${weekday === 1 ? " monday" : ""}` },
      shape("rect", { class: "lane", x: across(index), width: across(1), y: 0, height: BASE + 38 }),
      shape("rect", { class: "value", x: across(index + 0.16), width: across(0.68), y: BASE - tall, height: tall, rx: 2 }),
      shape("text", { class: "amount", x, y: BASE - tall - 6 }, value ? short(value) : ""),
      shape("text", { class: "date", x, y: BASE + 17 }, String(index + 1)),
      shape("text", { class: "weekday", x, y: BASE + 32 }, "SMTWTFS"[weekday]));
  });

  const drawing = shape("svg", { height: BASE + 38, "aria-hidden": true }, ...rules, ...columns);
  const plot = element("div", { className: "plot", tabIndex: 0, role: "slider", ariaLabel: title,
    ariaValueMin: 1, ariaValueMax: days.length }, drawing);
  const reading = element("p", { className: "reading", ariaHidden: true });
  plot.dataset.name = "plot";
  let chosen = days.findIndex((day) => day.date === state.day);
  function choose(index) {
    columns[chosen]?.classList.remove("chosen");
    chosen = Math.min(Math.max(index, 0), days.length - 1);
    columns[chosen].classList.add("chosen");
    const { date, text } = days[chosen];
    reading.replaceChildren(element("strong", {}, dayName(date)), ` ${text}`);
    Object.assign(plot, { ariaValueNow: chosen + 1, ariaValueText: `${dayName(date)}: ${text}` });
  }
  function pick(index) {
    choose(index);
    state.day = days[chosen].date;
  }
  choose(chosen >= 0 ? chosen : days.map((day) => day.value > 0).lastIndexOf(true));
  plot.onpointerdown = plot.onpointermove = ({ clientX }) => {
    const { left, width } = drawing.getBoundingClientRect();
    pick(Math.floor(((clientX - left) / width) * days.length));
  };
  plot.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -31, End: 31 }[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    pick(chosen + move);
  };
  return element("div", {}, plot, reading);
}
