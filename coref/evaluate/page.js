"use strict";

// The rows are drawn a few at a time, as the reader nears the end of the page, so a corpus costs no more than a document.

const rowsAtOnce = 60;
const sentenceReach = 50; // words, as in the JSON lines
const sides = ["key", "response"];
const kindNames = {
  missed: "Missed mentions", extra: "Extra mentions", boundary: "Wrong boundaries", split: "Split entities", merged: "Merged entities",
};

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [header, nav, main] = document.querySelectorAll("header, nav, main");
const sources = new WeakMap(); // an article's document, and a <details>' error

let chosenKind = "";
let undrawn = null; // yields once for each row that it draws
let picked = null; // {doc, key, response}: the numbers of the highlighted entity on each side

// Text

const percent = (share) => (100 * share).toFixed(1);
const signed = (number, digits) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(digits);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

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

const isShown = (error) => [error.kind, ""].includes(chosenKind) && [error.pair_type, ""].includes(byId("type").value);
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

function drawError(error) {
  const mention = make("span", {}, make("b", {}, make("bdi", {}, shorten(error.mention))));
  if (error.expected) mention.append(quiet(" for "), make("bdi", {}, shorten(error.expected.mention)));
  const links = error.anaphor
    ? [drawPartner("next", error.anaphor), make("span")]
    : [drawPartner("true", error.true), drawPartner("chosen", error.chosen)];
  const type = make("span", { className: "type" }, error.pair_type === "NONE" ? "" : error.pair_type);
  const details = make("details", { className: error.kind },
    make("summary", {}, make("span", { className: "kind" }, error.kind), mention, links, type));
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
    const facts = make("small", {}, `CoNLL F1 ${percent(doc.conll)} · ${plural(doc.errors.length, "error")}`);
    const article = main.appendChild(make("article", {}, make("h2", {}, make("bdi", {}, doc.name), " ", facts)));
    sources.set(article, doc);
    for (const sentence of sentencesOf(doc)) {
      const own = sentence.errors.filter(isShown);
      if (own.length === 0 && !whole) continue;
      const both = make("div", { className: "sides" }, sides.map((side) => drawSide(doc, side, sentence, wrong)));
      article.append(make("section", {}, both, own.map(drawError)));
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

function redraw() {
  const shown = chosenDocuments().reduce((count, doc) => count + doc.errors.filter(isShown).length, 0);
  byId("shown").textContent = plural(shown, "error");
  for (const button of byId("kinds").children) button.ariaPressed = button.value === chosenKind;
  picked = null;
  main.replaceChildren();
  undrawn = drawRows();
  drawMore();
  if (!main.firstChild) main.append(make("p", { className: "quiet" }, "No errors."));
}

function drawControls() {
  const errors = data.documents.flatMap((doc) => doc.errors);
  byId("summary").textContent = `CoNLL F1 ${percent(data.conll)} · ${plural(data.documents.length, "document")} · ${plural(errors.length, "error")}`;
  const most = Math.max(...data.kinds.map(({ gain }) => gain));
  for (const { kind, errors: count, gain } of data.kinds) {
    const meter = make("span", { className: "meter" });
    meter.style.setProperty("--share", gain > 0 ? gain / most : 0);
    byId("kinds").append(make("button", { className: kind, value: kind }, make("span", { className: "name" }, kindNames[kind]),
      make("span", { className: "count" }, count.toLocaleString("en")), make("span", {}, `${signed(100 * gain, 1)} F1`), meter));
  }
  const option = (value, text) => make("option", { value }, text);
  byId("document").append(option("", "All documents, worst first"));
  data.documents.forEach((doc, i) => byId("document").append(option(i, `${percent(doc.conll)} · ${shorten(doc.name)}`)));
  const types = [...new Set(errors.map((error) => error.pair_type))].sort();
  byId("type").append(option("", "All pair types"), ...types.map((type) => option(type, type === "NONE" ? "No pair" : type)));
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
  redraw();
});

nav.addEventListener("change", () => {
  redraw();
  scrollTo(0, Math.min(scrollY, header.getBoundingClientRect().bottom + scrollY));
});

byId("more").addEventListener("click", drawMore);
main.addEventListener("click", ({ target }) => target.closest("details") || pick(target.closest("mark")));
main.addEventListener("pointermove", ({ target }) => point(target));
main.addEventListener("focusin", ({ target }) => point(target));

main.addEventListener("toggle", ({ target }) => {
  if (!target.querySelector("dl")) target.append(drawSentences(sources.get(target.closest("article")), sources.get(target)));
}, true);

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
  const key = event.key.toLowerCase();
  if (key === "escape") pick(null);
  if (key === "n" || key === "p") step(key === "n" ? 1 : -1);
});

new ResizeObserver(() => document.documentElement.style.setProperty("--nav", `${nav.offsetHeight}px`)).observe(nav);
drawControls();
redraw();
