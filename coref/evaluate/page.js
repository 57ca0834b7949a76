// The rows are drawn a few at a time, as the reader nears the end of the page, so a corpus costs no more than a document.

const rowsAtOnce = 60;
const sentenceReach = 50; // words, as in the JSON lines
const sides = ["key", "response"];
const kindNames = {
  missed: "Missed mentions", extra: "Extra mentions", boundary: "Wrong boundaries", split: "Split entities", merged: "Merged entities",
};

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const allErrors = data.documents.flatMap((doc) => doc.errors);
const [header, nav, main] = document.querySelectorAll("header, nav, main");
const sources = new WeakMap(); // an article's document, a section's sentence, and a <details>' error
const opened = new Set(); // the errors whose sentences show

let chosenKind = "";
let undrawn = null; // yields once for each row that it draws
let visited = null; // the sentence of the error that had the focus last
let picked = null; // {doc, key, response}: the numbers of the highlighted entity on each side

// Text

const percent = (share) => (100 * share).toFixed(1);
const signed = (number, digits) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(digits);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const errorsOutOf = (shown, all) => (shown === all ? "" : `${shown.toLocaleString("en")} of `) + plural(all, "error");

// visible shows the control characters that a browser would drop.
const visible = (text) => text.replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)));

function shorten(text, limit = 70) {
  const letters = [...text];
  return letters.length > limit ? letters.slice(0, limit).join("") + "…" : text;
}

// make builds an element. A string among its children is always text.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) element.append(typeof child === "string" ? visible(child) : child);
  return element;
}

const quiet = (text) => make("span", { className: "quiet" }, text);

// A document's sentences

function sentenceOf(doc, word) {
  let [low, high] = [0, doc.ends.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (doc.ends[middle] > word) high = middle;
    else low = middle + 1;
  }
  return low;
}

// sentencesOf deals a document's marks and errors out to its sentences. A mark goes to each that it touches.
function sentencesOf(doc) {
  if (doc.sentences) return doc.sentences;
  doc.sentences = doc.ends.map((end, i) => ({ start: doc.ends[i - 1] ?? 0, end, key: [], response: [], errors: [] }));
  for (const side of sides) {
    for (const mark of doc[side].toSorted((a, b) => a.span[0] - b.span[0] || b.span[1] - a.span[1])) {
      for (let i = sentenceOf(doc, mark.span[0]); i <= sentenceOf(doc, mark.span[1]); i++) doc.sentences[i]?.[side].push(mark);
    }
  }
  for (const error of doc.errors) doc.sentences[sentenceOf(doc, error.span[0])]?.errors.push(error);
  return doc.sentences;
}

const hasKind = (error) => [error.kind, ""].includes(chosenKind);
const hasType = (error) => [error.pair_type, ""].includes(byId("type").value);
const isShown = (error) => hasKind(error) && hasType(error);
const covers = (mark, word) => (mark.runs ?? [mark.span]).some(([first, last]) => first <= word && word <= last);

function drawMark(doc, side, mark, wrong) {
  const element = make("mark", { className: `hue${(mark.entity - 1) % 10} cut` });
  Object.assign(element.dataset, { side, entity: mark.entity, mention: mark.mention });
  element.classList.toggle("wrong", wrong.has(mark.mention));
  element.classList.toggle("picked", picked?.doc === doc && picked[side] === mark.entity);
  return element;
}

// drawSide writes a sentence word by word. A mark that crosses another's end, or has a gap, is drawn in pieces.
function drawSide(doc, side, sentence, wrong) {
  const cell = make("div", { className: side, dir: "auto" });
  const open = []; // {mark, element}, from the outside in
  const innermost = () => open.at(-1)?.element ?? cell;
  let waiting = 0;
  let reaching = [];
  for (let word = sentence.start; word < sentence.end; word++) {
    while (sentence[side][waiting]?.span[0] <= word) reaching.push(sentence[side][waiting++]);
    reaching = reaching.filter((mark) => mark.span[1] >= word);
    const over = reaching.filter((mark) => covers(mark, word));
    const differs = open.findIndex(({ mark }, depth) => mark !== over[depth]);
    if (differs >= 0) open.length = differs;
    if (word > sentence.start) innermost().append(" ");
    for (const mark of over.slice(open.length)) {
      open.push({ mark, element: innermost().appendChild(drawMark(doc, side, mark, wrong)) });
    }
    innermost().append(visible(doc.words[word]));
    for (const { mark, element } of open) if (mark.span[1] === word) element.classList.remove("cut");
    for (const zero of reaching.filter((mark) => mark.runs?.length === 0)) {
      const ended = open.findIndex(({ mark }) => mark.span[1] === word);
      if (ended >= 0) open.length = ended;
      const element = drawMark(doc, side, zero, wrong);
      element.classList.remove("cut");
      element.append("∅");
      innermost().append(" ", element);
    }
  }
  return cell;
}

// Errors

const scoreOf = (partner) => (partner.score === null ? "" : signed(partner.score, 2));

function drawPartner(role, partner) {
  if (!partner) return make("span", {}, quiet(`${role} `), quiet("none"));
  const score = make("span", { className: "score" }, scoreOf(partner));
  return make("span", {}, quiet(`${role} `), make("bdi", {}, shorten(partner.mention)), " ", score);
}

function drawError(doc, error) {
  const mention = make("span", {}, make("b", {}, make("bdi", {}, shorten(error.mention))));
  if (error.expected) mention.append(quiet(" for "), make("bdi", {}, shorten(error.expected.mention)));
  const links = error.anaphor
    ? [drawPartner("next", error.anaphor), make("span")]
    : [drawPartner("true", error.true), drawPartner("chosen", error.chosen)];
  const type = make("span", { className: "type", title: pairTypes[error.pair_type]?.meaning ?? "" }, error.pair_type === "NONE" ? "" : error.pair_type);
  const details = make("details", { className: error.kind, open: opened.has(error) },
    make("summary", {}, make("span", { className: "kind" }, error.kind), mention, links, type));
  if (details.open) details.append(drawSentences(doc, error));
  sources.set(details, error);
  return details;
}

function drawInSentence(doc, { span: [first, last], mention }) {
  const { start } = doc.sentences[sentenceOf(doc, first)];
  const { end } = doc.sentences[sentenceOf(doc, last)];
  const [from, to] = [Math.max(start, first - sentenceReach), Math.min(end, last + 1 + sentenceReach)];
  const words = (a, b) => doc.words.slice(a, b).join(" ");
  const isZero = mention === "∅"; // Its span is the word before it.
  return make("span", { dir: "auto" }, from > start ? "… " : "", words(from, isZero ? first + 1 : first), " ",
    make("b", {}, isZero ? mention : words(first, last + 1)), " ", words(last + 1, to), to < end ? " …" : "");
}

function drawSentences(doc, error) {
  const list = make("dl");
  for (const [role, phrase] of Object.entries({ true: error.true, chosen: error.chosen, mention: error, next: error.anaphor })) {
    if (!phrase) continue;
    const facts = [`sentence ${sentenceOf(doc, phrase.span[0]) + 1}`];
    if (phrase !== error) facts.push(phrase.pair_type, phrase.score === null ? "no score" : `score ${scoreOf(phrase)}`);
    list.append(make("dt", {}, role), make("dd", {}, drawInSentence(doc, phrase), make("small", {}, facts.join(" · "))));
  }
  return list;
}

// The list

const chosenDocuments = () => (byId("document").value === "" ? data.documents : [data.documents[byId("document").value]]);

function* drawRows() {
  const whole = byId("whole").checked;
  for (const doc of chosenDocuments()) {
    const errors = doc.errors.filter(isShown);
    if (errors.length === 0 && !whole) continue;
    const wrong = new Set(errors.map((error) => error.at));
    const facts = make("small", {}, `CoNLL F1 ${percent(doc.conll)} · ${errorsOutOf(errors.length, doc.errors.length)}`);
    const article = main.appendChild(make("article", {}, make("h2", {}, make("bdi", {}, doc.name), " ", facts)));
    article.classList.toggle("picking", picked?.doc === doc);
    sources.set(article, doc);
    for (const sentence of sentencesOf(doc)) {
      const own = sentence.errors.filter(isShown);
      if (own.length === 0 && !whole) continue;
      const both = make("div", { className: "sides" }, sides.map((side) => drawSide(doc, side, sentence, wrong)));
      sources.set(article.appendChild(make("section", {}, both, own.map((error) => drawError(doc, error)))), sentence);
      yield;
    }
  }
}

const nearEnd = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && drawMore(), { rootMargin: "1500px" });

function drawMore() {
  let done = false;
  for (let row = 0; row < rowsAtOnce && !done; row++) ({ done } = undrawn.next());
  byId("more").hidden = done;
  nearEnd.disconnect(); // Observing afresh reports an end that is still near.
  nearEnd.observe(byId("more"));
}

// drawCounts counts each kind and each pair type among the errors that the other filters leave.
function drawCounts() {
  const errors = chosenDocuments().flatMap((doc) => doc.errors);
  const { kinds } = data.documents[byId("document").value] ?? data;
  const most = Math.max(...kinds.map(({ gain }) => gain));
  byId("kinds").classList.toggle("untold", byId("type").value !== ""); // The gains are not known for one pair type.
  kinds.forEach(({ kind, gain }, i) => {
    const button = byId("kinds").children[i];
    button.ariaPressed = kind === chosenKind;
    button.querySelector(".count").textContent = errors.filter((error) => error.kind === kind && hasType(error)).length.toLocaleString("en");
    button.querySelector(".gain").textContent = `${signed(100 * gain, 1)} F1`;
    button.querySelector(".meter").style.setProperty("--share", gain > 0 ? gain / most : 0);
  });
  for (const option of [...byId("type").options].slice(1)) {
    const count = errors.filter((error) => error.pair_type === option.value && hasKind(error)).length;
    option.textContent = `${option.value === "NONE" ? "No pair" : option.value} (${count.toLocaleString("en")})`;
  }
  byId("shown").textContent = errorsOutOf(errors.filter(isShown).length, allErrors.length);
}

function redraw() {
  history.replaceState({ kind: chosenKind, document: byId("document").value, type: byId("type").value, whole: byId("whole").checked }, "");
  drawCounts();
  main.replaceChildren();
  undrawn = drawRows();
  drawMore();
  if (!main.firstChild) main.append(make("p", { className: "quiet" }, "No errors."));
}

// redrawInPlace keeps a row where it is on the screen: that of the error last visited, or else the first in view.
function redrawInPlace() {
  const top = nav.getBoundingClientRect().bottom;
  const rows = [...main.querySelectorAll("section")].filter((row) => row.getBoundingClientRect().bottom > top);
  const errors = rows.filter((row) => row.querySelector("details") && row.getBoundingClientRect().top < innerHeight);
  const anchor = errors.find((row) => sources.get(row) === visited) ?? errors[0] ?? rows[0];
  if (!anchor || scrollY === 0) return redraw();

  const placeOf = (row) => [data.documents.indexOf(sources.get(row.parentElement)), sources.get(row).start];
  const [[doc, word], y] = [placeOf(anchor), anchor.getBoundingClientRect().top];
  const isReached = (row) => placeOf(row)[0] > doc || (placeOf(row)[0] === doc && placeOf(row)[1] >= word);
  redraw();
  while (!byId("more").hidden && !isReached(main.lastChild.lastChild)) drawMore();
  drawMore(); // to fill the screen below it
  const drawn = [...main.querySelectorAll("section")];
  const row = drawn.find(isReached) ?? drawn.at(-1);
  if (row) scrollBy(0, row.getBoundingClientRect().top - y);
}

function drawControls() {
  byId("summary").textContent = `CoNLL F1 ${percent(data.conll)} · ${plural(data.documents.length, "document")} · ${plural(allErrors.length, "error")}`;
  for (const { kind } of data.kinds) {
    byId("kinds").append(make("button", { className: kind, value: kind }, make("span", { className: "name" }, kindNames[kind]),
      ["count", "gain", "meter"].map((className) => make("span", { className }))));
  }
  const option = (value, text = "") => make("option", { value }, text);
  byId("document").append(option("", "All documents, worst first"));
  data.documents.forEach((doc, i) => byId("document").append(option(i, `${percent(doc.conll)} · ${shorten(doc.name)}`)));
  byId("type").append(option("", "All pair types"), ...[...new Set(allErrors.map((error) => error.pair_type))].sort().map((type) => option(type)));
  for (const [type, { meaning, example }] of Object.entries(pairTypes)) {
    byId("pair-types").append(make("tr", {}, make("th", {}, type), make("td", {}, `${meaning}: `, make("i", {}, example))));
  }
}

// restoreFilters sets what was chosen before Back or a reload. The file may have been written anew since.
function restoreFilters(filters) {
  for (const id of ["document", "type"]) {
    byId(id).value = filters[id];
    byId(id).selectedIndex = Math.max(0, byId(id).selectedIndex);
  }
  byId("whole").checked = filters.whole;
  chosenKind = filters.kind;
}

// Events

// pick highlights a mark's entity, and the entity that the same mention has on the other side.
function pick(element) {
  for (const old of main.querySelectorAll(".picking, .picked")) old.classList.remove("picking", "picked");
  picked = null;
  if (!element) return;
  const article = element.closest("article");
  picked = { doc: sources.get(article) };
  article.classList.add("picking");
  for (const side of sides) {
    picked[side] = picked.doc[side].find((mark) => mark.mention === Number(element.dataset.mention))?.entity;
    for (const mark of article.querySelectorAll(`.${side} mark[data-entity="${picked[side]}"]`)) mark.classList.add("picked");
  }
}

// point outlines the mention of the error that an element is in.
function point(element) {
  for (const old of main.querySelectorAll(".pointed")) old.classList.remove("pointed");
  const details = element.closest("details");
  if (!details) return;
  for (const mark of details.parentElement.querySelectorAll(`mark[data-mention="${sources.get(details).at}"]`)) mark.classList.add("pointed");
}

// step moves from the error that has the focus, or else to the first one in view.
function step(by) {
  const summaries = () => [...main.querySelectorAll("summary")];
  const top = nav.getBoundingClientRect().bottom;
  const at = summaries().indexOf(document.activeElement);
  const next = () => (at >= 0 ? summaries()[at + by] : summaries().find((summary) => summary.getBoundingClientRect().top >= top));
  while (by > 0 && !next() && !byId("more").hidden) drawMore();
  next()?.focus();
}

byId("kinds").addEventListener("click", ({ target }) => {
  const kind = target.closest("button")?.value;
  if (!kind) return;
  chosenKind = kind === chosenKind ? "" : kind;
  picked = null;
  redraw();
});

nav.addEventListener("change", ({ target }) => {
  if (target === byId("whole")) return redrawInPlace();
  picked = null;
  redraw();
  scrollTo(0, Math.min(scrollY, header.getBoundingClientRect().bottom + scrollY));
});

byId("more").addEventListener("click", drawMore);
main.addEventListener("click", ({ target }) => target.closest("details") || pick(target.closest("mark")));
main.addEventListener("pointermove", ({ target }) => point(target));

main.addEventListener("focusin", ({ target }) => {
  visited = sources.get(target.closest("section"));
  point(target);
});

main.addEventListener("toggle", ({ target }) => {
  opened[target.open ? "add" : "delete"](sources.get(target));
  if (!target.querySelector("dl")) target.append(drawSentences(sources.get(target.closest("article")), sources.get(target)));
}, true);

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const key = event.key.toLowerCase();
  if (key === "escape") pick(null);
  if (key !== "n" && key !== "p") return;
  event.preventDefault(); // Else a menu that has the focus would pick its option of that letter.
  step(key === "n" ? 1 : -1);
});

new ResizeObserver(() => document.documentElement.style.setProperty("--nav", `${nav.offsetHeight}px`)).observe(nav);
drawControls();
if (history.state) restoreFilters(history.state);
redraw();
