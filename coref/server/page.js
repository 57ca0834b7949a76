const byId = id => document.getElementById(id);
const form = document.querySelector("form");
// The page may be mounted under a prefix, with or without a last slash.
const base = location.origin + location.pathname.replace(/\/?$/, "/");
byId("api").href = base + "openapi.json";

// ofEntity makes an element in an entity's colour. Users' words only ever become text nodes.
function ofEntity(tag, index, text = "") {
  const element = document.createElement(tag);
  element.className = `hue${index % 10}`;
  element.dataset.entity = index + 1;
  element.append(text);
  return element;
}

// marked nests the mentions. One that crosses another's end is drawn up to that end.
function marked(slice, entities) {
  const mentions = entities.flatMap((entity, index) => entity.mentions.map(mention => ({ ...mention, index })));
  mentions.sort((a, b) => a.start - b.start || b.end - a.end);
  const open = [{ element: document.createDocumentFragment(), end: Infinity }];
  let at = 0;
  const writeTo = end => {
    open.at(-1).element.append(slice(at, end));
    at = end;
  };
  const closeUpTo = offset => {
    for (; open.length > 1 && open.at(-1).end <= offset; open.pop()) writeTo(open.at(-1).end);
    writeTo(offset);
  };
  for (const { start, end, index } of mentions) {
    closeUpTo(start);
    const element = ofEntity("mark", index);
    element.title = entities[index].name;
    open.at(-1).element.append(element);
    open.push({ element, end: Math.min(end, open.at(-1).end) });
  }
  closeUpTo(Infinity);
  return open[0].element;
}

function rewritten(slice, replacements) {
  const all = document.createDocumentFragment();
  let at = 0;
  for (const { start, end, text, entity, confidence } of replacements) {
    const element = ofEntity("ins", entity, text);
    element.title = `Was “${slice(start, end)}”; ${Math.round(confidence * 100)}% sure`;
    all.append(slice(at, start), element);
    at = end;
  }
  all.append(slice(at));
  return all;
}

function show(result) {
  const characters = [...result.text]; // Offsets count code points.
  const slice = (start, end) => characters.slice(start, end).join("");
  const list = document.createDocumentFragment();
  result.entities.forEach((entity, index) => {
    list.appendChild(ofEntity("button", index, entity.name)).ariaPressed = false;
  });
  byId("entities").replaceChildren(list);
  byId("marked").replaceChildren(marked(slice, result.entities));
  byId("rewritten").replaceChildren(rewritten(slice, result.replacements));
  const count = (n, one, many) => `${n} ${n === 1 ? one : many}`;
  const counts = `${count(result.entities.length, "entity", "entities")}, ${count(result.replacements.length, "replacement", "replacements")}`;
  return result.foreign_language ? `${counts}. The text looks like ${result.foreign_language}, which is not the model's language.` : counts;
}

async function resolve(signal) {
  const token = byId("token")?.value.trim();
  const response = await fetch(`${base}v1/resolve?rewrite=true${byId("annotate").checked ? "&rewrite-style=annotate" : ""}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ text: byId("text").value }),
    signal,
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({})); // A proxy's is not JSON.
  throw new Error(refusal.error ?? `the server answered ${response.status}`);
}

let latest;
form.addEventListener("submit", async event => {
  event.preventDefault();
  latest?.abort();
  const { signal } = (latest = new AbortController());
  byId("status").value = "Resolving…";
  let status = "", failure = "";
  try {
    status = show(await resolve(signal));
  } catch (error) {
    failure = `Not resolved: ${error.message}`;
  }
  if (signal.aborted) return;
  byId("status").value = status;
  byId("error").textContent = failure;
  byId("error").hidden = !failure;
  byId("result").hidden = !!failure;
});

byId("text").addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
byId("annotate").addEventListener("change", () => byId("result").hidden || form.requestSubmit());

// A click on an entity highlights it in both texts, and a second one clears that.
byId("result").addEventListener("click", event => {
  const clicked = event.target.closest("[data-entity]:not(.picked)")?.dataset.entity;
  for (const element of document.querySelectorAll("[data-entity]")) {
    const picked = element.classList.toggle("picked", element.dataset.entity === clicked);
    if (element.matches("button")) element.ariaPressed = picked;
  }
});
