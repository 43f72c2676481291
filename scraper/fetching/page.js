// Runs in each document before its own scripts. It only looks and presses; the choices are made in Python.
(() => {
  const LONGEST_LABEL = 40;
  const LONGEST_TIMER = 3000; // ms; a longer one is a slide show or a time-out, and brings no list
  const CONTROLS = "a, button, [onclick], [role=tab], [role=button], input[type=button], input[type=submit]";

  // These would open connections that no route sees.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];

  const timers = new Set();
  const { setTimeout: start, clearTimeout: stop } = window;
  window.setTimeout = (work, delay, ...rest) => {
    const timer = start(work, delay, ...rest);
    if (delay > 0 && delay <= LONGEST_TIMER) {
      timers.add(timer);
      start(() => timers.delete(timer), delay);
    }
    return timer;
  };
  window.clearTimeout = (timer) => (timers.delete(timer), stop(timer));

  // On a busy machine the relay hears of a request well after the page has made it.
  let underWay = 0;
  const done = () => underWay--;
  for (const [owner, name] of [[window, "fetch"], [Response.prototype, "json"], [Response.prototype, "text"]]) {
    const work = owner[name];
    owner[name] = function (...rest) {
      underWay++;
      return work.apply(owner === window ? window : this, rest).finally(done);
    };
  }
  const { send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.send = function (...rest) {
    underWay++;
    this.addEventListener("loadend", done, { once: true });
    return send.apply(this, rest);
  };
  let leaving = false;
  addEventListener("beforeunload", () => (leaving = true));

  const listening = new WeakSet();
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === "click" && this instanceof Element) listening.add(this);
    return listen.call(this ?? window, type, ...rest);
  };

  const prefix = Math.random().toString(36).slice(2);
  const keys = new WeakMap();
  let count = 0;
  const keyOf = (element) => keys.get(element) ?? keys.set(element, `${prefix}-${count++}`).get(element);

  const style = (element) => getComputedStyle(element);
  const shown = (element) => element.checkVisibility({ visibilityProperty: true }) || style(element).display === "contents";
  const labelOf = (element) => (element.innerText || (element.matches("input") && element.value) || "").trim();
  const points = (element) => style(element).cursor === "pointer";
  const pressable = (element) =>
    element.matches(CONTROLS) || listening.has(element) || (points(element) && !points(element.parentElement));
  const above = (element, levels) =>
    levels && element ? [element, ...above(element.parentElement, levels - 1)] : [];

  function leadsAway(element) {
    const href = element.closest("a[href]")?.getAttribute("href").trim();
    return Boolean(href) && !/^(#|javascript:)/i.test(href);
  }

  let offered = new Map();

  // `tabKeys` names tabs that were found in the markup, and whose listener may be anywhere above them.
  function controls(tabKeys) {
    const tabs = new Set(tabKeys);
    const isTab = (element) => tabs.has(keys.get(element));
    const found = [...document.querySelectorAll("body *")].filter(
      (element) =>
        element.textContent.trim().length <= LONGEST_LABEL && (isTab(element) || pressable(element)) && shown(element),
    );
    const holders = new Set(found.flatMap((element) => above(element.parentElement, 4)));
    const innermost = found.filter((element) => !holders.has(element));
    const sizes = new Map();
    for (const element of innermost) for (const up of above(element, 4)) sizes.set(up, (sizes.get(up) ?? 0) + 1);
    offered = new Map(innermost.map((element) => [keyOf(element), element]));
    return innermost.map((element) => ({
      key: keyOf(element),
      group: keyOf(above(element, 4).find((up) => sizes.get(up) > 1) ?? element),
      label: labelOf(element),
      hint: ["aria-label", "title", "rel"].map((name) => element.getAttribute(name)).find(Boolean) ?? "",
      classes: above(element, 2).map((up) => up.getAttribute("class") ?? "").join(" "),
      surroundings: above(element, 5).map((up) => up.getAttribute("class") ?? "").join(" "),
      is_tab: above(element, 4).some(isTab),
      leads_away: leadsAway(element),
      disabled: Boolean(element.closest("[disabled], [aria-disabled=true]")),
    }));
  }

  function press(key) {
    timers.clear();
    leaving = false;
    // Some tabs open on a hover.
    for (const type of ["mouseover", "mousedown", "mouseup", "click"]) {
      offered.get(key)?.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, view: window }));
    }
  }

  async function scroll() {
    timers.clear();
    const before = scrollY;
    scrollTo({ top: document.documentElement.scrollHeight, behavior: "instant" });
    // The page learns of it only with the next frames.
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    return scrollY !== before;
  }

  function html() {
    for (const element of document.querySelectorAll("body *")) {
      element.setAttribute("data-faculty-key", keyOf(element));
      element.toggleAttribute("data-faculty-hidden", !shown(element));
    }
    return document.documentElement.outerHTML;
  }

  const glance = () => ({
    text: document.body?.innerText ?? "",
    loading: underWay > 0 || leaving || document.readyState !== "complete",
    waiting: timers.size > 0,
  });

  Object.defineProperty(window, "facultyScraper", { value: { controls, press, scroll, html, glance } });
})();
