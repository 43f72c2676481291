// The little that the server can't do: keeping the reader's place and typing, live progress and filters, and keys.

const WORKING_POLL_MS = 700;
const IDLE_POLL_MS = 3000; // a crawl may begin in a terminal at any time
const TYPING_PAUSE_MS = 250;

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

let shownPage; // aborted when the page is replaced, which ends its polling and its listeners
let shownPath = location.pathname;
let sending = false;
let setAside = []; // what was typed on a page that has asked a question, in case the reader goes back to it

async function fetchText(url, signal) {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

// Forms are sent from here and the answer is put in place, so that neither a refusal nor the language loses anything.

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const nameOf = (field) => [field.form?.getAttribute("action")?.split("?")[0], field.name, isTick(field) && field.value].join();

function isChanged(field) {
  if ("typed" in field.dataset) return true; // a refusal shows it again as the field's first value
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((each) => each.defaultSelected));
  return field.type !== "hidden" && field.value !== field.defaultValue;
}

const namedFields = () => all("main :is(input, select, textarea)[name]").map((field) => [nameOf(field), field]);
const typedFields = () => namedFields().filter(([, field]) => isChanged(field));

function typeAgain(typed) {
  const fields = new Map(namedFields());
  for (const [name, old] of typed) {
    const field = fields.get(name);
    if (!field) continue;
    field.dataset.typed = "";
    if (isTick(old)) field.checked = old.checked;
    else if (old.type === "file") field.files = old.files;
    else field.value = old.value;
    field.closest(".editor")?.removeAttribute("hidden");
    field.closest("details")?.setAttribute("open", "");
  }
}

function show(page, url, typed) {
  const isSamePlace = url.pathname === location.pathname && !one("[data-question]");
  const top = isSamePlace ? scrollY : 0;
  document.documentElement.lang = page.documentElement.lang;
  document.title = page.title;
  document.body.replaceWith(page.body);
  history[url.pathname === location.pathname ? "replaceState" : "pushState"](null, "", url);
  typeAgain(typed);
  scrollTo(0, top);
  start();
  one("[autofocus]")?.focus();
  one("main > [role=alert]:not([hidden])")?.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const here = new URL(location.href);
  const isLanguage = form.id === "language";
  const fields = new FormData(form, button);
  if (isLanguage) fields.set("back", here.pathname + here.search);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const response = await fetch(form.getAttribute("action") ?? here, { method: "POST", body });
  let page = parsed(await response.text());
  const typed = typedFields();
  if (one("[data-refusal]", page)) {
    const notice = one("[role=alert]", page);
    page = parsed(await (await fetch(here)).text());
    if (!one("[data-refusal]", page)) one("main", page).prepend(notice);
  }
  if (one("[data-question]", page)) setAside = typed;
  const kept = typed.filter(([, field]) => isLanguage || !response.ok || field.form !== form);
  show(page, response.redirected ? new URL(response.url) : here, kept);
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (form.method !== "post" || "download" in form.dataset) return;
  event.preventDefault();
  if (sending) return; // a second key or click must wait for the next page
  sending = document.body.ariaBusy = true;
  await send(form, button).catch(() => (one("#offline").hidden = false));
  sending = document.body.ariaBusy = false;
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link) return;
  event.preventDefault();
  show(parsed(await fetchText(link.href)), new URL(link.href), setAside);
});

addEventListener("popstate", () => location.pathname !== shownPath && location.reload());

function watchProgress(box) {
  const { signal } = shownPage;
  let shown;
  const later = () => setTimeout(poll, one("[data-working]", box) ? WORKING_POLL_MS : IDLE_POLL_MS);
  async function poll() {
    const html = await fetchText(box.dataset.source, signal).catch(() => null);
    if (signal.aborted) return;
    one("#offline").hidden = html !== null;
    // Replacing a button that is being pressed would swallow the click.
    if (html !== null && html !== shown && !box.matches(":active")) {
      const focused = box.contains(document.activeElement) && document.activeElement.textContent;
      box.innerHTML = shown = html;
      all("a, button", box).find((control) => control.textContent === focused)?.focus();
    }
    later();
  }
  later();
}

function offerProviders(reader) {
  const { base_url, model, key } = reader.elements;
  const [list, said] = [one("#models"), one("#models-said")];
  reader.addEventListener("change", ({ target }) => {
    if (target.name !== "provider") return;
    base_url.value = target.dataset.url ?? "";
    model.value = target.dataset.model ?? "";
    key.value = ""; // it was pasted for another provider
    list.replaceChildren();
    said.textContent = "";
  });
  one("[data-models]", reader).addEventListener("click", async ({ target }) => {
    const fields = [...new FormData(reader.form)].filter(([, value]) => typeof value === "string");
    const answer = await (await fetch(target.dataset.models, { method: "POST", body: new URLSearchParams(fields) })).json();
    list.replaceChildren(...answer.models.map((name) => new Option(name)));
    said.textContent = answer.said;
    if (answer.models.length && !answer.models.includes(model.value)) model.value = "";
    model.focus();
  });
}

function filterLive(form) {
  let timer, request;
  async function refresh() {
    request?.abort();
    request = new AbortController();
    const url = `?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
    try {
      one("#results").replaceWith(one("#results", parsed(await fetchText(url, request.signal))));
      history.replaceState(null, "", url);
    } catch (error) {
      if (error.name !== "AbortError") form.submit();
    }
  }
  function soon(event) {
    if (event.isComposing) return;
    one("#results").inert = true; // its download buttons still stand for the old selection
    request?.abort();
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_PAUSE_MS);
  }
  form.addEventListener("input", soon);
  form.addEventListener("compositionend", soon);
}

function toggleEditor(button) {
  const editor = one(".editor", button.closest("article, main"));
  editor.hidden = !editor.hidden;
  const first = one("input:not([type=hidden]), select, textarea", editor);
  first.focus();
  first.select?.();
}

function workQueue(queue) {
  const cards = all("article", queue);
  let current;
  function moveTo(index) {
    const card = cards[Math.max(0, Math.min(index, cards.length - 1))];
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }
  queue.addEventListener("focusin", ({ target }) => {
    current = target.closest("article");
    for (const card of cards) card.classList.toggle("current", card === current);
    // After a decision on many, the reader goes on from the first who is left at or below this one.
    one("#bulk").elements.here.value = one("[form=bulk]", current).value;
  });
  one("#tick-all").addEventListener("change", ({ target }) => {
    for (const box of all("[form=bulk]")) box.checked = target.checked;
  });
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const index = cards.indexOf(current);
    if (event.key === "Escape") {
      one(".editor", current).hidden = true;
      return moveTo(index);
    }
    if (event.target.closest(".editor, select")) return;
    // Shift decides, and not the letter's case: Caps Lock must not turn one decision into many.
    const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    if (key === "j" || key === "k") return moveTo(index + (key === "j" ? 1 : -1));
    const control = all("[data-key]", event.shiftKey ? one("#bulk") : current).find((each) => each.dataset.key === key);
    if (control && !event.repeat && !sending) {
      event.preventDefault();
      control.click();
    }
  }
  document.addEventListener("keydown", onKey, { signal: shownPage.signal });
  moveTo(Number(new URLSearchParams(location.search).get("at")) || 0);
  current ??= cards[0];
}

function start() {
  shownPage?.abort();
  shownPage = new AbortController();
  shownPath = location.pathname;
  all("#progress").forEach(watchProgress);
  all("#reader").forEach(offerProviders);
  all("#filters").forEach(filterLive);
  all("#queue").forEach(workQueue);
  for (const button of all("[data-edit]")) button.addEventListener("click", () => toggleEditor(button));
}

start();
