"use strict";
// The project's text only ever reaches the page as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);

const MEANINGS = {
  native: "eager code and Keras 3, with no Session",
  traced: "eager steps cut from a graph that tf.compat.v1 code builds once, with no Session",
  partial: "native or traced, but some settings raise NotImplementedError",
  compat: "runs through tf.compat.v1",
  manual: "needs your edits before it runs",
  skipped: "left as it was",
};

function filled(node, children) {
  for (const child of children.flat(2)) if (child !== null && child !== false && child !== "") node.append(child);
  return node;
}

// el("td.number", ...) makes <td class="number">.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  return filled(node, children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return filled(node, children);
}

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const prose = (text) => text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? el("code", piece) : piece));
const badge = (status) => Object.assign(el("span", status), { className: `badge ${status}` });
const section = (title, ...children) => el("section", el("h2", title), children);

function table(columns, rows) {
  const head = el("thead", el("tr", columns.map((column) => el("th", column))));
  return el("div.scroll", el("table.facts", head, el("tbody", rows.map((row) => el("tr", row.map((cell) => el("td", cell)))))));
}

// Builds its content when it is first opened, which keeps a page of thousands of files quick.
function folded(selector, summary, build, open = false) {
  const node = el(selector, el("summary", summary));
  const fill = () => node.open && node.children.length === 1 && filled(node, [build()]);
  node.addEventListener("toggle", fill);
  node.open = open;
  fill();
  return node;
}

function overview() {
  const present = Object.entries(data.counts).filter(([, count]) => count);
  const bar = present.map(([status]) => {
    const part = el(`span.${status}`);
    part.style.flexGrow = data.sizes[status];
    return part;
  });
  return el(
    "header",
    el("p.quiet", "Migration to TensorFlow 2"),
    el("h1", data.project),
    el("p.headline", data.headline),
    present.length > 0 && el("div.bar", bar),
    el("ul.legend", present.map(([status, count]) => el("li", badge(status), ` ${count} (${plural(data.sizes[status], "line")}): ${MEANINGS[status]}`))),
    el("div.next", el("strong", "Next: "), data.advice, data.command ? el("pre", data.command) : "."),
  );
}

function blockers(showCode) {
  const rows = data.blockers.map((blocker) => {
    const button = el("button", blocker.code);
    button.title = "Show the programs that it holds back";
    button.addEventListener("click", () => showCode(blocker.code));
    const what = [prose(data.titles[blocker.code]), el("div.quiet.places", blocker.places.join(", "))];
    return [button, what, blocker.lines.toLocaleString("en"), blocker.programs];
  });
  return rows.length > 0 && section("Blockers", table(["Code", "What", "Lines held back", "Programs"], rows));
}

function plot(series) {
  const [width, height, left, top, bottom] = [340, 170, 58, 10, 24];
  const steps = series.points.map((point) => point[0]);
  const values = series.points.flatMap((point) => point.slice(1)).filter((value) => value !== null);
  if (!values.length) return null;
  const range = (list) => [list.reduce((a, b) => Math.min(a, b)), list.reduce((a, b) => Math.max(a, b))];
  const [[first, last], [low, high]] = [range(steps), range(values)];
  const share = (value, from, to) => (to > from ? (value - from) / (to - from) : 0.5);
  const x = (step) => left + share(step, first, last) * (width - left - 10);
  const y = (value) => height - bottom - share(value, low, high) * (height - top - bottom);
  const curve = (side, name) => {
    // A value that is not finite breaks the line. "h0" leaves a dot where a point stands alone.
    const path = series.points.map((point, index) => {
      if (point[side] === null) return "";
      const joined = index > 0 && series.points[index - 1][side] !== null;
      return `${joined ? "L" : "M"}${x(point[0])} ${y(point[side])}h0`;
    });
    return svg("path", { class: name, d: path.join("") });
  };
  const label = (text, at, anchor) => svg("text", { x: at[0], y: at[1], "text-anchor": anchor }, String(text));
  const short = (value) => (value && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e5) ? value.toExponential(1) : Number(value.toPrecision(4)));
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${series.name}, old and new, by step` },
    svg("path", { class: "axis", d: `M${left - 4} ${top}V${height - bottom + 4}H${width - 10}` }),
    label(short(high), [left - 8, y(high) + 4], "end"),
    high > low && label(short(low), [left - 8, y(low) + 4], "end"),
    label(`step ${first}`, [left, height - 4], "start"),
    last > first && label(last, [width - 10, height - 4], "end"),
    curve(1, "old"),
    curve(2, "new"),
  );
  return el("figure", el("figcaption", el("code", series.name), el("span.key.old", "old"), el("span.key.new", "new")), picture);
}

function verdicts() {
  const checks = data.checks.map((check) =>
    folded(
      "details.card.check",
      [badge(check.verdict), el("code.name", check.name), el("span.quiet", check.summary)],
      () => el("div.body", el("ul", check.details.map((line) => el("li", line))), el("div.plots", check.series.map(plot))),
      check.verdict === "differs" || data.checks.length <= 2,
    ),
  );
  return checks.length > 0 && section("Old and new numbers", checks);
}

function finding(item) {
  return el(
    `div.finding.${item.status}`,
    el("div", el("strong", item.code), " ", prose(item.cause), " ", el("span.quiet", item.place)),
    el("div.quiet", prose(item.advice)),
  );
}

// Marks the middle of a line, between the start and the end that it shares with the other side.
function marked(text, other) {
  const most = Math.min(text.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && text[start] === other[start]) start++;
  while (end < most - start && text.at(-1 - end) === other.at(-1 - end)) end++;
  const shared = text.slice(0, start).trim().length + end;
  if (shared * 3 < Math.max(text.trim().length, other.trim().length)) return text;
  return [text.slice(0, start), el("mark", text.slice(start, text.length - end)), text.slice(text.length - end)];
}

function diff(part) {
  const wide = (selector, content) => el("tr", Object.assign(el(selector, content), { colSpan: 4 }));
  const rows = part.rows.map(([index, changed, oldLine, oldText, newLine, newText, findings], position) => {
    const side = (line, text, other, kind) => {
      const style = !line ? ".absent" : changed ? `.${kind}` : "";
      return [el(`td.number${style}`, line || ""), el(`td.code${style}`, changed ? marked(text, other) : text)];
    };
    const gap = position > 0 && part.rows[position - 1][0] < index - 1;
    return [
      gap && wide("td.gap", "⋯"),
      el("tr", side(oldLine, oldText, newText, "removed"), side(newLine, newText, oldText, "added")),
      findings ? wide("td", findings.map(finding)) : null,
    ];
  });
  const columns = el("colgroup", ["col.number", "col", "col.number", "col"].map((column) => el(column)));
  return el("table.diff", columns, el("tbody", part.cell !== null && wide("td.gap", `Cell ${part.cell}`), rows));
}

function file(item, open) {
  const counts = item.added + item.removed > 0 && [el("span.plus", `+${item.added}`), el("span.minus", `−${item.removed}`)];
  return folded("details.file", [el("code.name", item.path), counts], () => el("div", item.findings.map(finding), item.parts.map(diff)), open);
}

function programBody(program) {
  const facts = (title, columns, rows) =>
    rows.length > 0 && folded("details.map", `${title} (${rows.length})`, () => table(columns, rows.map((row) => row.map((cell) => (String(cell).includes("`") ? prose(cell) : el("code", cell))))), title === "Changed signatures");
  return el(
    "div.body",
    program.note && el("p.quiet", program.note),
    facts("Changed signatures", ["Name", "Change", "File"], program.signatures),
    facts("Variables", ["TensorFlow 1 name", "Now", "Made in"], program.variables),
    facts("Step functions", ["Function", "Takes", "Returns"], program.steps),
    program.files.map((item) => file(item, program.files.length <= 10)),
    !program.files.length && el("p.quiet", "Nothing changes."),
  );
}

function programs() {
  const choice = (name, values, label) => {
    const select = el("select", new Option(`Any ${name}`, ""), values.map((value) => new Option(label(value), value)));
    return Object.assign(select, { name, ariaLabel: name });
  };
  const status = choice("status", [...new Set(data.programs.map((program) => program.status))], String);
  const code = choice("finding", Object.keys(data.titles), (value) => `${value} ${data.titles[value]}`);
  const search = Object.assign(el("input"), { type: "search", placeholder: "File name", ariaLabel: "File name" });
  const count = Object.assign(el("span.quiet"), { role: "status" });
  const cards = data.programs.map((program) => {
    const notes = el("span.quiet", [program.form, program.proof, ...program.codes].filter(Boolean).join(" · "));
    const summary = [badge(program.status), el("code.name", program.name), notes];
    return folded("details.card.program", summary, () => programBody(program), data.programs.length <= 3);
  });
  const filter = () => {
    data.programs.forEach((program, index) => {
      cards[index].hidden = !(
        (!status.value || program.status === status.value) &&
        (!code.value || program.codes.includes(code.value)) &&
        program.paths.some((path) => path.toLowerCase().includes(search.value.toLowerCase()))
      );
    });
    count.textContent = `${cards.filter((card) => !card.hidden).length} of ${cards.length} shown`;
  };
  const filters = el("div.filters", status, code, search, count);
  filters.addEventListener("input", filter);
  filter();
  const node = cards.length > 0 && section("Programs and files", filters, cards);
  const showCode = (value) => {
    [status.value, code.value, search.value] = ["", value, ""];
    filter();
    node.scrollIntoView();
  };
  return { node, showCode };
}

function support() {
  const lines = data.added.reduce((sum, item) => sum + item.added, 0);
  const summary = `${plural(data.added.length, "file")}, ${plural(lines, "line")}`;
  const files = () => el("div.body", data.added.map((item) => file(item, false)));
  return data.added.length > 0 && section("Support code", folded("details.card.support", summary, files));
}

const list = programs();
document.title = `${data.project}: migration report`;
filled(document.querySelector("main"), [overview(), blockers(list.showCode), verdicts(), list.node, support(), el("footer.quiet", `tfmigrate ${data.version}`)]);
