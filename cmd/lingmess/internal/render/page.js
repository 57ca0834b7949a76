// A few listeners on the document and one tooltip serve every mention, so a book costs no more than a paragraph.
// A mention is its first <mark>. One that crosses another has further pieces, of class "rest", with the same data-id.

let explained = null; // the mention whose reason shows
let current = null; // the mention last reached by a click or a key
let picked = []; // the mentions of the highlighted entity

// On a narrow screen the reason has no room to float, so it takes the place of the list of entities.
const narrow = matchMedia("(max-width: 44rem)");

const tooltip = () => document.getElementById("reason");
const all = (near, selector) => [...near.closest("article").querySelectorAll(selector)];
const pieces = (near, id) => all(near, `mark[data-id="${id}"]`);
const mentionsOf = (item) => all(item, `mark[data-entity="${item.dataset.entity}"]:not(.rest)`);
const entryOf = (item) => item.closest("article").querySelector(`.entity[data-entity="${item.dataset.entity}"]`);

function mentionAt(element) {
  const mark = element.closest("mark");
  return mark?.matches(".rest") ? pieces(mark, mark.dataset.id)[0] : mark;
}

// moveClass leaves a class on these elements alone.
const holders = new Map();
function moveClass(name, elements) {
  holders.get(name)?.forEach((element) => element.classList.remove(name));
  elements.forEach((element) => element.classList.add(name));
  holders.set(name, elements);
}

// The reason for a link

function explain(mention) {
  if (mention === explained) return;
  explained?.removeAttribute("aria-describedby");
  explained = mention;
  moveClass("explained", mention ? pieces(mention, mention.dataset.id) : []);
  moveClass("antecedent", mention ? pieces(mention, mention.dataset.target) : []);
  tooltip().hidden = !mention;
  if (!mention) return;
  mention.setAttribute("aria-describedby", "reason");
  fillTooltip(mention);
  placeTooltip();
}

function fillTooltip(mark) {
  const { entity, antecedent = "", type, scores = "", confidence } = mark.dataset;
  const [mention, shared, expert, score] = scores.replaceAll("-", "−").split(" ");
  const entry = entryOf(mark); // which a page that is still loading may lack
  const [name, facts, aliases] = [entry?.querySelector("bdi").textContent, entry?.querySelector("small").textContent, entry?.dataset.aliases]
    .map((text) => shorten(text ?? ""));
  const fields = {
    number: entity, name, facts, aliases,
    antecedent: shorten(antecedent), type, meaning: pairTypes[type]?.meaning, mention, shared, expert, score, confidence,
  };
  const tip = tooltip();
  for (const field of tip.querySelectorAll("[data-field]")) field.textContent = fields[field.dataset.field] ?? "";
  tip.querySelector(".aliases").hidden = !aliases;
  tip.querySelector(".linked").hidden = !type;
  tip.querySelector(".unlinked").hidden = Boolean(type || confidence);
  tip.querySelector(".joined").hidden = Boolean(type) || !confidence;
  tip.querySelector(".confidence").hidden = !confidence;
  tip.style.setProperty("--hue", getComputedStyle(mark).getPropertyValue("--hue"));
  tip.style.setProperty("--confidence", confidence ?? 0);
}

function shorten(text, limit = 120) {
  const letters = [...text];
  return letters.length > limit ? letters.slice(0, limit).join("") + "…" : text;
}

// placeTooltip prefers the room below the mention, since the antecedent is never there. It keeps clear of the list.
function placeTooltip() {
  if (!explained) return;
  const gap = 8;
  const tip = tooltip();
  const home = (narrow.matches && explained.closest("article").querySelector("nav")) || document.body;
  if (tip.parentElement !== home) home.append(tip);
  if (home !== document.body) return;
  const view = document.documentElement;
  const box = explained.getBoundingClientRect();
  const fitsBelow = box.bottom + gap + tip.offsetHeight <= view.clientHeight;
  const fitsAbove = box.top - gap - tip.offsetHeight >= 0;
  tip.style.top = `${fitsBelow || !fitsAbove ? box.bottom + gap : box.top - gap - tip.offsetHeight}px`;
  tip.style.left = `${Math.max(gap, Math.min(box.left, explained.closest(".text").getBoundingClientRect().right - tip.offsetWidth))}px`;
}

// Highlighting an entity and stepping through it

// pick highlights a mention's entity, or none.
function pick(mention) {
  if (!picked.includes(mention)) {
    showStep(null);
    picked = mention ? mentionsOf(mention) : [];
    moveClass("picking", mention ? [mention.closest("article")] : []);
    moveClass("picked", mention ? all(mention, `[data-entity="${mention.dataset.entity}"]`) : []);
  }
  if (!mention) return;
  showStep(mention);
  revealInList(entryOf(mention));
}

function showStep(mention) {
  if (picked.length === 0) return;
  const [output, ...buttons] = picked[0].closest("article").querySelector(".stepper").children;
  output.textContent = mention ? `Mention ${picked.indexOf(mention) + 1} of ${picked.length}` : "Pick an entity";
  for (const button of buttons) button.disabled = !mention;
}

// revealInList scrolls the list alone, where scrollIntoView would move the text too.
function revealInList(entry) {
  const list = entry.closest("ul");
  const box = entry.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  if (box.top < frame.top || box.bottom > frame.bottom) list.scrollTop += box.top - frame.top - frame.height / 2;
  makeTabStop(entry, ".entity");
}

// step returns the mention of the same entity that is so many places on, going round at the ends.
function step(mention, by) {
  const mentions = mentionsOf(mention);
  return mentions.at((mentions.indexOf(mention) + by) % mentions.length);
}

// makeTabStop keeps one tab stop in a text and one in a list. The arrow keys reach the rest.
function makeTabStop(element, kind) {
  for (const stop of all(element, `${kind}[tabindex="0"]`)) stop.tabIndex = -1;
  element.tabIndex = 0;
}

function visit(mention) {
  current = mention;
  makeTabStop(mention, "mark");
  if (picked.length > 0) pick(mention);
  explain(mention);
}

function goTo(mention) {
  // Blocks out of sight have a guessed height. Firefox would scroll by that guess, and miss.
  const block = mention.closest(".text > div");
  moveClass("near", [block.previousElementSibling, block, block.nextElementSibling].filter(Boolean));
  const box = mention.getBoundingClientRect();
  mention.scrollIntoView({ block: box.top < 0 || box.bottom > innerHeight ? "center" : "nearest" });
  visit(mention);
  if (narrow.matches) tooltip().scrollIntoView({ block: "nearest" });
}

function clear() {
  current = null;
  pick(null);
  explain(null);
}

// Events

// Scrolling sends pointerover under a resting pointer, which would take the reason from the keyboard's mention.
document.addEventListener("pointermove", ({ target }) => {
  if (narrow.matches || target.closest("#reason")) return;
  explain(mentionAt(target) ?? (target.closest(".text") ? null : current));
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("mark")) visit(target);
  if (target.matches(".entity")) makeTabStop(target, ".entity");
});

document.addEventListener("focusout", ({ target }) => {
  if (!target.matches("mark") || picked.length > 0) return;
  current = null;
  explain(null);
});

document.addEventListener("click", ({ target }) => {
  const mention = mentionAt(target);
  const entry = target.closest(".entity");
  if (mention) {
    pick(mention);
    mention.focus({ preventScroll: true });
    (narrow.matches ? goTo : visit)(mention);
  } else if (entry) {
    const next = entry.matches(".picked") ? step(current, 1) : mentionsOf(entry)[0];
    pick(next);
    goTo(next);
    if (narrow.matches) next.focus({ preventScroll: true }); // The entry is out of sight.
  } else if (target.matches("[data-step]")) {
    goTo(step(current, Number(target.dataset.step)));
  } else if (target.matches(".close") || !target.closest("nav, #reason")) {
    clear();
  }
});

const mentionKeys = {
  arrowleft: (mention) => pieces(mention, Number(mention.dataset.id) - 1)[0],
  arrowright: (mention) => pieces(mention, Number(mention.dataset.id) + 1)[0],
  p: (mention) => step(mention, -1),
  n: (mention) => step(mention, 1),
  a: (mention) => pieces(mention, mention.dataset.target)[0],
  enter: (mention) => mention,
};

const listKeys = {
  arrowup: (item) => item.previousElementSibling,
  arrowdown: (item) => item.nextElementSibling,
  home: (item) => item.parentElement.firstElementChild,
  end: (item) => item.parentElement.lastElementChild,
};

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { target } = event;
  const key = event.key.toLowerCase();
  const from = target.matches("mark") ? target : current;
  if (key === "escape") {
    clear();
  } else if (key in listKeys && target.matches(".entity")) {
    event.preventDefault();
    listKeys[key](target.parentElement)?.firstElementChild.focus();
  } else if (key in mentionKeys && from && (key !== "enter" || from === target)) {
    event.preventDefault();
    const next = mentionKeys[key](from) ?? from;
    if (key === "enter") pick(next);
    goTo(next);
    next.focus({ preventScroll: true });
  }
});

addEventListener("scroll", placeTooltip);
addEventListener("resize", placeTooltip);
document.addEventListener("contentvisibilityautostatechange", placeTooltip, true);
