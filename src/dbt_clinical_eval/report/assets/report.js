"use strict";

const specifications = JSON.parse(document.getElementById("specifications").textContent);
// Log errors only: Vega warns when no estimate of a chart has limits.
const options = { mode: "vega", renderer: "svg", actions: false, defaultStyle: false, logLevel: 1 };
const drawings = new Map();
const charts = [...document.querySelectorAll(".chart")];

// A group holds arrays of equal length, and single values that all of its rows share.
function expand(group) {
  const entries = Object.entries(group);
  const length = entries.find(([, value]) => Array.isArray(value))[1].length;
  return Array.from({ length }, (_, order) => ({
    order,
    ...Object.fromEntries(entries.map(([key, value]) => [key, Array.isArray(value) ? value[order] : value])),
  }));
}

async function render(chart) {
  const spec = structuredClone(specifications[chart.dataset.kind]);
  const { groups, signals } = JSON.parse(chart.nextElementSibling.textContent);
  spec.data.find((data) => data.name === "rows").values = groups.flatMap(expand);
  for (const [name, value] of Object.entries(signals)) spec.signals.find((signal) => signal.name === name).value = value;
  await vegaEmbed(chart, spec, options);
  chart.classList.add("drawn");
}

function draw(chart) {
  if (!drawings.has(chart)) drawings.set(chart, render(chart));
  return drawings.get(chart);
}

const drawAll = () => Promise.all(charts.map(draw));

const nearScreen = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
  { rootMargin: "600px" },
);
charts.forEach((chart) => nearScreen.observe(chart));

// Vega draws in microtasks, which finish before the browser lays out the pages.
window.addEventListener("beforeprint", drawAll);
document.getElementById("print").addEventListener("click", () => drawAll().then(() => window.print()));

document.getElementById("filter").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const item of document.querySelectorAll("nav [data-variable]")) {
    item.hidden = !item.dataset.variable.toLowerCase().includes(wanted);
  }
});
