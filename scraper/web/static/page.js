// The little that the server can't do: keeping the reader's place and typing, live progress and filters, and keys.

const WORKING_POLL_MS = 700;
const IDLE_POLL_MS = 3000; // a crawl may begin in a terminal at any time
const TYPING_PAUSE_MS = 250;

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

let shownPage; // aborted when the page is replaced, which ends its polling and its listeners
let shownPath = location.pathname;
let sending = false;
let setAside = []; // what was typed on a page that has asked a question, in case the reader goes back to it

// What went wrong stays in view, wherever the reader has scrolled to.

class Refusal extends Error {}

async function refusalIn(response) {
  const page = parsed(await response.text());
  const said = one("#problem", page) ?? page.body; // an answer that isn't our page is plain text
  return Object.assign(new Refusal(said.textContent.trim() || response.statusText), { page });
}

async function ask(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw await refusalIn(response);
  return response;
}

const fetchText = async (url, signal) => (await ask(url, { signal })).text();

function complain(error) {
  const notice = element("div", { id: "problem", className: "notice bad" });
  notice.setAttribute("role", "alert");
  notice.append(element("strong", { textContent: error instanceof Refusal ? error.message : one("main").dataset.noAnswer }));
  for (const old of all("#problem, main > [role=status]")) old.remove();
  one("#offline").hidden = true;
  one("main").prepend(notice);
}

// Forms are sent from here and the answer is put in place, so that neither a refusal nor the language loses anything.

const SUBJECTS = ["source", "kind", "url", "heading", "name", "file", "to"]; // hidden fields that tell like forms apart

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const subjectOf = (form) => all("[type=hidden]", form).filter(({ name }) => SUBJECTS.includes(name)).map(({ value }) => value);
const formName = (form) => form && [form.getAttribute("action")?.split("?")[0], subjectOf(form)].join();
const nameOf = (field) => [formName(field.form), field.name, isTick(field) && field.value].join();
const twinOf = (form, page) => all("main form", page).find((each) => formName(each) === formName(form));

function isChanged(field) {
  if ("typed" in field.dataset) return true; // a refusal shows it again as the field's first value
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((each) => each.defaultSelected));
  return field.type !== "hidden" && field.value !== field.defaultValue;
}

const namedFields = (page) => all("main :is(input, select, textarea)[name]", page).map((field) => [nameOf(field), field]);
const typedFields = () => namedFields().filter(([, field]) => isChanged(field));

function reveal(part) {
  part?.closest(".editor")?.removeAttribute("hidden");
  part?.closest("details")?.setAttribute("open", "");
}

function typeAgain(typed) {
  const fields = new Map(namedFields());
  for (const [name, old] of typed) {
    const field = fields.get(name);
    if (!field) continue;
    field.dataset.typed = "";
    if (isTick(old)) field.checked = old.checked;
    else if (old.type === "file") field.files = old.files;
    else field.value = old.value;
    reveal(field);
  }
}

// Another tab may have saved something else in a field. Sending the form again would replace it unseen.
function showSavedSince(typed) {
  const fields = new Map(namedFields());
  for (const [name, old] of typed) {
    const saved = fields.get(name)?.defaultValue;
    if (!saved || [old.defaultValue, old.value].includes(saved)) continue;
    fields.get(name).after(element("small", { className: "attention", textContent: `${one("main").dataset.savedSince} ${saved}` }));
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
}

async function send(form, button) {
  const here = new URL(location.href);
  const isLanguage = form.id === "language";
  const fields = new FormData(form, button);
  if (isLanguage) fields.set("back", here.pathname + here.search);
  const url = new URL(button?.getAttribute("formaction") ?? form.getAttribute("action") ?? here, here);
  const body = form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields);
  const isSearch = form.method === "get";
  if (isSearch) url.search = body;
  const response = await ask(url, isSearch ? {} : { method: "POST", body });
  if ("download" in form.dataset) return download(response);
  const page = parsed(await response.text());
  const typed = typedFields();
  if (one("[data-question]", page)) setAside = typed;
  const kept = typed.filter(([, field]) => isLanguage || field.form !== form);
  const star = all(".star").indexOf(form);
  show(page, response.redirected || isSearch ? new URL(response.url) : here, kept);
  if (star >= 0) focusStar(form, star);
}

// The row may have left the table with its star. The next star then gets the focus.
function focusStar(old, position) {
  const form = twinOf(old, document) ?? all(".star")[position] ?? all(".star").at(-1);
  if (form) one("button", form).focus({ preventScroll: true });
}

async function download(response) {
  const href = URL.createObjectURL(await response.blob());
  const header = response.headers.get("Content-Disposition");
  const encoded = /filename\*=UTF-8''(.+)/.exec(header)?.[1];
  element("a", { href, download: encoded ? decodeURIComponent(encoded) : /filename="?([^";]+)/.exec(header)[1] }).click();
  one("#problem")?.remove();
}

// A refusal brings the page up to date, so that the form can be sent again. But never at the cost of what was typed.
async function renew(form, refusal) {
  const here = new URL(location.href);
  const offersFormAgain = Boolean(twinOf(form, refusal.page));
  const page = offersFormAgain ? refusal.page : parsed(await fetchText(here));
  const typed = one("[data-question]") ? setAside : typedFields();
  const places = new Map(namedFields(page));
  if (typed.some(([name, field]) => field.form === form && !isTick(field) && !places.has(name))) return;
  const focused = nameOf(document.activeElement);
  if (one("#queue .current")) here.searchParams.set("at", all("#queue article").indexOf(one("#queue .current")));
  show(page, here, typed);
  reveal(twinOf(form, document));
  places.get(focused)?.focus({ preventScroll: true }); // on a card, the next letter typed would be a decision
  if (!offersFormAgain) showSavedSince(typed);
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  event.preventDefault();
  if (sending) return; // a second key or click must wait for the next page
  sending = document.body.ariaBusy = true;
  try {
    await send(form, button);
  } catch (error) {
    if (error instanceof Refusal) await renew(form, error).catch(() => {}); // the old page will do
    complain(error);
  }
  sending = document.body.ariaBusy = false;
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link) return;
  event.preventDefault();
  fetchText(link.href).then((html) => show(parsed(html), new URL(link.href), setAside), complain);
});

addEventListener("popstate", () => location.pathname !== shownPath && location.reload());

function watchProgress(box) {
  const { signal } = shownPage;
  let shown;
  const later = () => setTimeout(poll, one("[data-working]", box) ? WORKING_POLL_MS : IDLE_POLL_MS);
  async function poll() {
    const html = await fetchText(box.dataset.source, signal).catch(() => null);
    if (signal.aborted) return;
    one("#offline").hidden = html !== null || Boolean(one("#problem"));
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
  one("[data-models]", reader).addEventListener("click", ({ target }) => listModels(target.dataset.models).catch(complain));
  async function listModels(url) {
    const fields = [...new FormData(reader.form)].filter(([, value]) => typeof value === "string");
    const answer = await (await ask(url, { method: "POST", body: new URLSearchParams(fields) })).json();
    list.replaceChildren(...answer.models.map((name) => new Option(name)));
    said.textContent = answer.said;
    if (answer.models.length && !answer.models.includes(model.value)) model.value = "";
    model.focus();
  }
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
      one("#problem")?.remove();
    } catch (error) {
      if (error.name !== "AbortError") complain(error);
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
  form.addEventListener("keydown", (event) => {
    if (!event.target.matches("textarea") || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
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
    if (event.target !== document.body && !event.target.closest("#queue, #bulk")) return; // in a menu, no card is meant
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
