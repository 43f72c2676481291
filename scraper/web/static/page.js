// The little that the server can't do: live progress, live filters, stars, provider defaults, and the queue's keys.

const WORKING_POLL_MS = 700;
const IDLE_POLL_MS = 3000; // a crawl may begin in a terminal at any time
const TYPING_PAUSE_MS = 250;

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

async function fetchText(url, signal) {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

function watchProgress(box) {
  let shown;
  const later = () => setTimeout(poll, one("[data-working]", box) ? WORKING_POLL_MS : IDLE_POLL_MS);
  async function poll() {
    const html = await fetchText(box.dataset.source).catch(() => null);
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
  reader.addEventListener("change", ({ target }) => {
    if (target.name !== "provider") return;
    base_url.value = target.dataset.url ?? "";
    model.value = target.dataset.model ?? "";
    key.value = ""; // it was pasted for another provider
  });
}

function filterLive(form) {
  let timer, request;
  async function refresh() {
    request?.abort();
    request = new AbortController();
    const url = `?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
    try {
      const page = new DOMParser().parseFromString(await fetchText(url, request.signal), "text/html");
      one("#results").replaceWith(one("#results", page));
      history.replaceState(null, "", url);
      one("[name=back]").value = location.pathname + url; // the language switch keeps the filters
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

// A star is set in place, so that the reader keeps theirs. Without an answer, the form is sent as any other.
async function toggleStar(event) {
  const { target: form, submitter: button } = event;
  if (!form.matches(".star")) return;
  event.preventDefault();
  const wanted = button.value;
  form.inert = true;
  const body = new URLSearchParams({ star: wanted });
  const response = await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
  form.inert = false;
  if (response?.type !== "opaqueredirect") {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "star", value: wanted }));
    return form.submit();
  }
  button.ariaPressed = wanted === "on";
  button.value = wanted === "on" ? "off" : "on";
  button.focus();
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
  let current, deciding;
  document.addEventListener("submit", () => (deciding = true)); // a second key must wait for the next person
  addEventListener("pageshow", () => (deciding = false));
  function moveTo(index) {
    const card = cards[Math.max(0, Math.min(index, cards.length - 1))];
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }
  queue.addEventListener("focusin", ({ target }) => {
    current = target.closest("article");
    for (const card of cards) card.classList.toggle("current", card === current);
  });
  one("#tick-all").addEventListener("change", ({ target }) => {
    for (const box of all("[form=bulk]")) box.checked = target.checked;
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const index = cards.indexOf(current);
    if (event.key === "Escape") {
      one(".editor", current).hidden = true;
      return moveTo(index);
    }
    if (event.target.closest(".editor")) return;
    // Shift decides, and not the letter's case: Caps Lock must not turn one decision into many.
    const key = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
    if (key === "j" || key === "k") return moveTo(index + (key === "j" ? 1 : -1));
    const control = all("[data-key]", event.shiftKey ? one("#bulk") : current).find((each) => each.dataset.key === key);
    if (control && !event.repeat && !deciding) {
      event.preventDefault();
      control.click();
    }
  });
  moveTo(Number(new URLSearchParams(location.search).get("at")) || 0);
  current ??= cards[0];
}

all("#progress").forEach(watchProgress);
all("#reader").forEach(offerProviders);
all("#filters").forEach(filterLive);
all("#queue").forEach(workQueue);
document.addEventListener("submit", toggleStar);
for (const button of all("[data-edit]")) button.addEventListener("click", () => toggleEditor(button));
