// Runs in each document before its own scripts. It only looks and presses; the choices are made in Python.
(() => {
  const LONGEST_LABEL = 40;
  const LONGEST_TIMER = 3000; // ms; a longer one is a slide show or a time-out, and brings no list
  const CONTROLS = "a, button, [onclick], [role=tab], [role=button], input[type=button], input[type=submit], input[type=image]";
  const APPLIES = /\bsearch|filter|apply|submit|find|\bgo\b|\bok\b|查\s*[询找]|[搜检]\s*索|筛\s*选|确\s*[定认]|提\s*交|跳\s*转/i;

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

  // A closed shadow root is accessible only when it is created.
  const shadows = new WeakMap();
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (...rest) {
    return shadows.set(this, attachShadow.apply(this, rest)).get(this);
  };
  const shadowOf = (node) => node.shadowRoot ?? shadows.get(node);

  // The tree as it is drawn: a shadow root in place of its host's children, and in each slot what was given to it.
  function childrenOf(node) {
    const given = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return given.length ? given : [...(shadowOf(node) ?? node).childNodes];
  }
  const parentOf = (element) => element.parentElement ?? element.parentNode?.host;
  function elementsIn(node, found = []) {
    for (const child of node ? childrenOf(node) : []) {
      if (child instanceof Element) found.push(child), elementsIn(child, found);
    }
    return found;
  }
  const textOf = (node) => (node instanceof Text ? node.data : childrenOf(node).map(textOf).join(""));

  const prefix = Math.random().toString(36).slice(2);
  const keys = new WeakMap();
  let count = 0;
  const keyOf = (element) => keys.get(element) ?? keys.set(element, `${prefix}-${count++}`).get(element);

  const style = (element) => getComputedStyle(element);
  const shown = (element) => element.checkVisibility({ visibilityProperty: true }) || style(element).display === "contents";
  const labelOf = (element) =>
    (element.innerText || (element.matches("input") ? element.value : textOf(element))).trim();
  const points = (element) => style(element).cursor === "pointer";
  const pressable = (element) =>
    element.matches(CONTROLS) || listening.has(element) || (points(element) && !points(parentOf(element)));
  const above = (element, levels) => (levels && element ? [element, ...above(parentOf(element), levels - 1)] : []);

  function leadsAway(element) {
    const href = element.closest("a[href]")?.getAttribute("href").trim();
    return Boolean(href) && !/^(#|javascript:)/i.test(href);
  }

  function hintOf(element) {
    const names = ["aria-label", "title", "rel", "alt"];
    const parts = [element, element.querySelector("img")];
    return parts.flatMap((each) => names.map((name) => each?.getAttribute(name))).find(Boolean);
  }

  const byKey = (key) => elementsIn(document.body).find((element) => keys.get(element) === key);

  // The keys name controls that were found in the markup. They may be in a closed menu, and their listener anywhere.
  function controls([tabKeys, onwardKeys]) {
    const among = (wanted) => (element) => wanted.has(keys.get(element));
    const [isTab, isOnward] = [among(new Set(tabKeys)), among(new Set(onwardKeys))];
    const isNamed = (element) => isTab(element) || isOnward(element);
    const isOffered = (element) =>
      isNamed(element) ||
      (element.textContent.trim().length <= LONGEST_LABEL &&
        pressable(element) &&
        (shown(element) || above(element, 3).some(isNamed)));
    const found = elementsIn(document.body).filter(isOffered);
    const holders = new Set(found.flatMap((element) => above(parentOf(element), 4)));
    const innermost = found.filter((element) => !holders.has(element));
    const sizes = new Map();
    for (const element of innermost) for (const up of above(element, 4)) sizes.set(up, (sizes.get(up) ?? 0) + 1);
    return innermost.map((element) => ({
      key: keyOf(element),
      group: keyOf(above(element, 4).find((up) => sizes.get(up) > 1) ?? element),
      label: labelOf(element),
      hint: hintOf(element) ?? "",
      classes: above(element, 2).map((up) => up.getAttribute("class") ?? "").join(" "),
      surroundings: above(element, 5).map((up) => up.getAttribute("class") ?? "").join(" "),
      is_tab: above(element, 4).some(isTab),
      is_onward: above(element, 3).some(isOnward),
      leads_away: leadsAway(element),
      disabled: Boolean(element.closest("[disabled], [aria-disabled=true]")),
    }));
  }

  function click(element) {
    timers.clear();
    leaving = false;
    // Some tabs open on a hover.
    for (const type of ["mouseover", "mousedown", "mouseup", "click"]) {
      element?.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, composed: true, view: window }));
    }
  }

  const press = (key) => (byKey(key) instanceof HTMLOptionElement ? choose(key) : click(byKey(key)));

  // Returns false where the option is chosen already.
  function choose(key) {
    const option = byKey(key);
    if (option?.selected) return false;
    timers.clear();
    leaving = false;
    const menu = option.closest("select");
    menu.selectedIndex = option.index;
    for (const type of ["input", "change"]) menu.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    return true;
  }

  // Presses the button that goes with an option's filter, but none that would send a message or a password.
  function apply(key) {
    const menu = byKey(key)?.closest("select");
    for (const box of above(menu, 5).slice(1)) {
      if (box.querySelector("textarea, input[type=email], input[type=password], input[type=file]")) return;
      const follows = (each) => menu.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
      const buttons = [...box.querySelectorAll(CONTROLS)].filter((each) => follows(each) && !leadsAway(each));
      const submits = (each) => each.form && each.form === menu.form && ["submit", "image"].includes(each.type);
      const says = (each) => APPLIES.test(`${labelOf(each)} ${hintOf(each)}`);
      const button = buttons.find(says) ?? buttons.find(submits);
      if (button) return click(button);
    }
  }

  const scrolls = (element) =>
    element.scrollHeight > element.clientHeight + 1 &&
    element.clientHeight > 0 &&
    !element.matches("textarea, select") &&
    /auto|scroll/.test(style(element).overflowY);

  // Scrolls the page and every box in it by a share of its height. 0 scrolls to the top, and null to the end.
  async function scroll(step) {
    timers.clear();
    const boxes = new Set([document.scrollingElement, document.body, ...elementsIn(document.body).filter(scrolls)]);
    let moved = false;
    for (const box of [...boxes].filter(Boolean)) {
      const before = box.scrollTop;
      const onward = before + step * Math.min(box.clientHeight, innerHeight);
      box.scrollTo({ top: step === null ? box.scrollHeight : step && onward, behavior: "instant" });
      moved ||= box.scrollTop !== before;
    }
    // The page gets the scroll event only in the next frames.
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    return moved;
  }

  // A copy of the tree as it is drawn, in a document where nothing runs or loads.
  function html() {
    const inert = document.implementation.createHTMLDocument();
    function copyInto(parent, node) {
      if (node.localName === "noscript") return;
      const copy = node instanceof HTMLSlotElement ? parent : parent.appendChild(inert.importNode(node, false));
      if (node instanceof Element && copy !== parent && !node.matches("html, body, head, head *")) {
        const isOption = node instanceof HTMLOptionElement;
        copy.setAttribute("data-faculty-key", keyOf(node));
        copy.toggleAttribute("data-faculty-hidden", !isOption && !shown(node));
        if (isOption) copy.toggleAttribute("selected", node.selected && (node.index > 0 || node.defaultSelected));
      }
      for (const child of childrenOf(node)) copyInto(copy, child);
    }
    const holder = inert.createElement("div");
    copyInto(holder, document.documentElement);
    return holder.innerHTML;
  }

  function visibleText() {
    const inShadows = elementsIn(document.body).flatMap((host) => [...(shadowOf(host)?.childNodes ?? [])]);
    const seen = (node) => (node instanceof Text ? node.data : node instanceof Element && shown(node) && node.innerText);
    return [document.body?.innerText, ...inShadows.map(seen)].filter(Boolean).join("\n");
  }

  const glance = () => ({
    text: visibleText(),
    loading: underWay > 0 || leaving || document.readyState !== "complete",
    waiting: timers.size > 0,
  });

  Object.defineProperty(window, "facultyScraper", { value: { controls, press, choose, apply, scroll, html, glance } });
})();
