const byId = id => document.getElementById(id);
const form = document.querySelector("form");
// The page may be mounted under a prefix, with or without a last slash.
const base = location.origin + location.pathname.replace(/\/?$/, "/");
byId("api").href = base + "openapi.json";

const count = (n, one, many) => `${n.toLocaleString("en")}\u00a0${n === 1 ? one : many}`;

// make builds an element. Users' words only ever become text nodes.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// ofEntity makes an element in an entity's colour.
function ofEntity(tag, index, title, ...children) {
  const element = make(tag, { className: `hue${index % 10}`, title }, ...children);
  element.dataset.entity = index + 1;
  return element;
}

// Drawing a result. Offsets count code points.

const rowLength = 600; // past it a row ends with a sentence, and past twice as much with a word

// rowsOf cuts a result into passages, outside all mentions and replacements. Both texts start each one level.
function rowsOf(characters, { entities, replacements }) {
  const mentions = entities.flatMap((entity, index) => entity.mentions.map(mention => ({ ...mention, entity: index })));
  const spans = [...mentions.map(span => ["mentions", span]), ...replacements.map(span => ["replacements", span])];
  spans.sort(([, a], [, b]) => b.start - a.start || a.end - b.end); // The last comes first.
  const rows = [];
  for (let at = 0, row, covered = 0; at < characters.length; at++) {
    const [stop, space, length] = [characters[at - 2], characters[at - 1], at - row?.start];
    const ends = space === "\n" ? !"\r\n".includes(characters[at]) : space === " " && length > rowLength * (".!?".includes(stop) ? 1 : 2);
    if (!row || (ends && at >= covered)) rows.push((row = { start: at, mentions: [], replacements: [] }));
    while (spans.at(-1)?.[1].start <= at) {
      const [kind, span] = spans.pop();
      row[kind].push(span);
      covered = Math.max(covered, span.end);
    }
    row.end = at + 1;
  }
  return rows;
}

// marked nests the mentions. One that crosses another's end is drawn up to that end.
function marked(slice, row, entities) {
  const open = [{ element: make("p", { className: "marked", dir: "auto" }) }];
  let at = row.start;
  const writeTo = end => {
    open.at(-1).element.append(slice(at, end));
    at = end;
  };
  const closeUpTo = offset => {
    for (; open.at(-1).end <= offset; open.pop()) writeTo(open.at(-1).end);
    writeTo(offset);
  };
  for (const { start, end, entity } of row.mentions) {
    closeUpTo(start);
    const element = open.at(-1).element.appendChild(ofEntity("mark", entity, entities[entity].full_name));
    open.push({ element, end: Math.min(end, open.at(-1).end ?? end) });
  }
  closeUpTo(row.end);
  return open[0].element;
}

function rewritten(slice, row) {
  const all = make("p", { className: "rewritten", dir: "auto" });
  let at = row.start;
  for (const { start, end, text, entity, confidence } of row.replacements) {
    all.append(slice(at, start), ofEntity("ins", entity, `Was “${slice(start, end)}”; ${Math.round(confidence * 100)}% sure`, text));
    at = end;
  }
  all.append(slice(at, row.end));
  return all;
}

function chip({ full_name: name, aliases, type, mentions }, index) {
  const button = ofEntity("button", index, [...new Set([name, ...aliases])].join(" · "), make("bdi", {}, name));
  if (type) button.append(make("small", { className: "type" }, type));
  const counter = button.appendChild(make("small", { className: "count" }));
  counter.style.minWidth = `${2 * String(mentions.length).length + 1}ch`; // so that counting does not move the chips
  button.dataset.mentions = mentions.length;
  return button;
}

function show(result) {
  const characters = [...(result.text ?? "")];
  const slice = (start, end) => characters.slice(start, end).join("");
  byId("entities").replaceChildren();
  for (const button of result.entities.map(chip).sort((a, b) => b.dataset.mentions - a.dataset.mentions)) byId("entities").append(button);
  byId("rows").replaceChildren();
  for (const row of rowsOf(characters, result)) {
    byId("rows").append(make("div", { className: "row" }, marked(slice, row, result.entities), rewritten(slice, row)));
  }
  pick(null);
}

function summary(result, kind) {
  const read = [...byId("input").options].find(option => option.value === kind)?.text;
  return [
    read && `Read as ${read}${byId("input").value === "auto" ? " (a guess)" : ""}.`,
    `${count(result.entities.length, "entity", "entities")}, ${count(result.replacements.length, "replacement", "replacements")}.`,
    result.foreign_language && `The text looks like ${result.foreign_language}, which is not the model's language.`,
  ].filter(Boolean).join(" ");
}

// Following an entity

const mentionsOf = element => [...byId("rows").querySelectorAll(`mark[data-entity="${element.dataset.entity}"]`)];

// pick highlights a mention or a replacement, and its entity in both texts. Null clears that.
function pick(current) {
  const place = current?.matches("mark") ? `${mentionsOf(current).indexOf(current) + 1}/` : "×";
  for (const element of byId("result").querySelectorAll("[data-entity]")) {
    const picked = element.classList.toggle("picked", element.dataset.entity === current?.dataset.entity);
    element.classList.toggle("current", element === current);
    if (!element.matches("button")) continue;
    element.ariaPressed = picked;
    element.querySelector(".count").textContent = (picked ? place : "×") + element.dataset.mentions;
  }
}

// A chip leads to its entity's first mention, and then to each next one.
byId("entities").addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const mentions = mentionsOf(button);
  const next = mentions[(mentions.findIndex(mention => mention.matches(".current")) + 1) % mentions.length];
  byId("first-side").checked = true;
  pick(next);
  next.scrollIntoView({ block: "nearest" });
});

byId("rows").addEventListener("click", ({ target }) => pick(target.closest("[data-entity]:not(.current)")));
document.addEventListener("keydown", ({ key }) => key === "Escape" && pick(null));

// Asking the server

// resolve throws errors whose messages are for people.
async function resolve(text, signal) {
  const query = new URLSearchParams([["rewrite", true], ...new FormData(form)].filter(([, value]) => value !== ""));
  const token = byId("token")?.value.trim();
  const unreachable = () => {
    throw new Error("The server does not answer. Check that it is still running, and press Resolve again.");
  };
  const response = await fetch(`${base}v1/resolve?${query}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ text }),
    signal,
  }).catch(unreachable);
  if (response.ok) return { result: await response.json().catch(unreachable), kind: response.headers.get("Lingmess-Input") };
  if (response.status === 401) {
    byId("token")?.select();
    throw new Error(token ? "That is not this server's token. Ask whoever started the server for it." : "The server now needs a token. Reload this page to enter it.");
  }
  const refusal = await response.json().catch(() => ({})); // A proxy's is not JSON.
  throw new Error(`Not resolved: ${refusal.error ?? `the server answered ${response.status}`}.`);
}

let asked = false; // Resolve has been pressed, so a change of an option presses it again
let pending = null; // aborts the request under way
let shown = null; // {text, status} of the result on the page

// showState fades a result that no longer answers the form.
function showState() {
  const changed = shown && shown.text !== byId("text").value;
  byId("result").hidden = !shown;
  byId("result").classList.toggle("stale", Boolean(pending || changed));
  byId("status").value = pending ? "Resolving…" : changed ? "The text has changed. Press Resolve." : (shown?.status ?? "");
}

form.addEventListener("submit", async event => {
  event.preventDefault();
  pending?.abort();
  pending = new AbortController();
  asked = byId("error").hidden = true;
  showState();
  const [{ signal }, text] = [pending, byId("text").value];
  try {
    const { result, kind } = await resolve(text, signal);
    show(result);
    shown = { text, status: summary(result, kind) };
  } catch (error) {
    if (signal.aborted) return;
    shown = null;
    Object.assign(byId("error"), { textContent: error.message, hidden: false });
  }
  pending = null;
  showState();
});

function showOptions() {
  byId("sure").value = `${Math.round(byId("confidence").value * 100)}% sure or more`;
  byId("narrator").disabled = !byId("first-person").checked;
}

byId("options").addEventListener("input", showOptions);
byId("options").addEventListener("change", () => asked && form.requestSubmit());
byId("text").addEventListener("input", showState);
byId("text").addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
showOptions();
