// The data, and the pieces that views share. Text reaches the page only as text nodes.

const DATA = JSON.parse(document.getElementById("data").textContent);
const { strings: WORDS, category: CATEGORY, products: PRODUCTS } = DATA;
const TAGS = CATEGORY.tags;
const EVERY_REVIEW = -1;
const TONES = { 1: "praise", 0: "neutral", "-1": "complaint" };
const BANDS = ["low", "middle", "high", "unrated"];
const SEARCH_RESULTS = 50;
const FEW_REVIEWS = 30;
const MORE_AT_ONCE = 40;

const NO_PRODUCT = PRODUCTS.find(({ name }) => name === DATA.noProduct);
if (NO_PRODUCT) NO_PRODUCT.name = WORDS.no_product;

const wholeNumbers = new Intl.NumberFormat(WORDS.locale);
const number = (value) => wholeNumbers.format(value);
const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`);
const day = (days) => new Date(days * 86400000).toISOString().slice(0, 10);
const tone = (tag) => TONES[TAGS[tag].sign];
const named = (table, key) => (Object.hasOwn(table, key) ? table[key] : key);

/** A string of the page's language, with `{name}` filled in; one of two forms by `values.n`. */
function say(key, values = {}) {
  const text = WORDS[key][values.n === 1 ? "one" : "other"] ?? WORDS[key];
  return text.replace(/\{(\w+)\}/g, (_, name) =>
    (typeof values[name] === "number" ? number(values[name]) : values[name]));
}

function fill(node, classes, parts) {
  if (classes.length) node.setAttribute("class", classes.join(" "));
  for (const part of parts.flat(Infinity)) {
    if (part === null || part === undefined || part === false) continue;
    if (part instanceof Node || typeof part !== "object") node.append(part);
    else for (const [name, value] of Object.entries(part)) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else node.setAttribute(name, value);
    }
  }
  return node;
}

/** el("p.note", {title: "…"}, "text", child): objects are attributes, the rest is content. */
function el(selector, ...parts) {
  const [name, ...classes] = selector.split(".");
  return fill(document.createElement(name), classes, parts);
}

function svg(selector, ...parts) {
  const [name, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), classes, parts);
}

const tagMaps = new Map();
function sampleOf(product, tag) {
  if (!tagMaps.has(product)) {
    tagMaps.set(product, new Map(product.tags.map(([own, ...bands]) => [own, bands])));
  }
  return { hits: tagMaps.get(product).get(tag) ?? NO_BANDS, total: product.bands };
}

const othersOf = (product, tag) => ({
  hits: minus(TAGS[tag].bands, sampleOf(product, tag).hits),
  total: minus(CATEGORY.bands, product.bands),
});
const shareOf = ({ hits, total }) => sum(hits) / sum(total);
const everyTagOf = (product) =>
  ({ hits: addUp(product.tags.map(([, ...bands]) => bands)), total: product.bands });

/** The others' share at this side's mix of ratings; null if too few of them stand for it. */
function shareBeside(own, others) {
  const beside = contrast(own, others, ownWeights);
  return beside?.covered >= 0.8 && beside.against >= FEW_REVIEWS ? beside.second : null;
}

// The category in the shape of a product, so that the same pieces show it.
const WHOLE = {
  name: WORDS.all_products,
  bands: CATEGORY.bands,
  tags: TAGS.map((tag, place) => [place, ...tag.bands]),
};

function link(view, first, second) {
  const ids = [["a", first], ["b", second]].filter(([, product]) => product);
  return `#${new URLSearchParams([["view", view], ...ids.map(([key, { id }]) => [key, id])])}`;
}

const note = (...parts) => el("p.note", parts);
const empty = (key, values) => el("p.empty", say(key, values));
const notice = (...parts) => el("p.notice", parts);
const card = (name, title, hint, ...parts) =>
  el(`section.card.${name}`, el("h2", title), hint && note(hint), parts);
const figure = (value, label) => el("div.figure", el("b", value), el("span", label));
const tagButton = (product, tag) =>
  el(`button.tag-name.${tone(tag)}`, { onclick: () => openTag(product, tag) }, TAGS[tag].name);

function table(name, heads, body) {
  return el(`table.${name}`, el("thead", el("tr", heads.map((head) => el("th", head)))), body);
}
const row = (...cells) => el("tr", cells.map((cell) => el("td", cell)));

/** The first `limit` items in `holder`, and a button that adds more. */
function some(holder, items, limit, draw) {
  holder.append(...items.slice(0, limit).map(draw));
  const label = () => say("show_more", { n: items.length - holder.children.length });
  const showMore = ({ currentTarget: button }) => {
    const shown = holder.children.length;
    holder.append(...items.slice(shown, shown + MORE_AT_ONCE).map(draw));
    if (holder.children.length < items.length) button.textContent = label();
    else button.remove();
  };
  const more = items.length > limit && el("button.more", { onclick: showMore }, label());
  return [holder, more];
}

function tagCards(product) {
  const chip = ([tag, ...bands]) =>
    el(`button.chip.${tone(tag)}`, { onclick: () => openTag(product, tag) },
      el("span", TAGS[tag].name), el("b", number(sum(bands))),
      el("small", percent(sum(bands) / sum(product.bands))));
  const signed = (sign) => product.tags.filter(([tag]) => TAGS[tag].sign === sign);
  const group = (sign, limit) => card(`tags.${TONES[sign]}`, WORDS.tones[TONES[sign]],
    sign !== 0 && signed(sign).length > 0 && WORDS.tags_hint,
    signed(sign).length ? some(el("div.chips"), signed(sign), limit, chip) : empty("no_tags"));
  return [el("div.pair", group(1, 12), group(-1, 12)), signed(0).length > 0 && group(0, 5)];
}

/** A search box over the page's products, driven by pointer or keys. */
function picker(label, linkTo, chosen) {
  const id = `choices-${label}`;
  const list = el("ul", { id, role: "listbox", hidden: "" });
  const input = el("input", {
    type: "search", role: "combobox", autocomplete: "off", "aria-controls": id,
    "aria-label": WORDS[label], placeholder: chosen?.name ?? WORDS[label],
  });
  let found = [];
  let active = 0;
  const pick = (product) => {
    input.blur();
    location.hash = linkTo(product);
  };
  const draw = () => {
    list.replaceChildren(...found.map((product, place) =>
      el("li", {
        id: `${id}-${place}`, role: "option", "aria-selected": place === active,
        onmousedown: (event) => event.preventDefault(), onclick: () => pick(product),
      }, el("span", product.name), el("small", number(sum(product.bands))))));
    if (!found.length) {
      list.append(el("li.none", say(DATA.asked > PRODUCTS.length ? "no_match_here" : "no_match")));
    }
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  };
  const open = (shown) => {
    list.hidden = !shown;
    input.setAttribute("aria-expanded", shown);
  };
  const search = () => {
    const words = input.value.toLowerCase().split(/\s+/);
    const matches = ({ name, id }) => words.every((w) => `${name} ${id}`.toLowerCase().includes(w));
    found = PRODUCTS.filter(matches).slice(0, SEARCH_RESULTS);
    active = 0;
    open(true);
    draw();
  };
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return; // these keys belong to a Chinese input method
    if (event.key === "Escape") input.blur();
    else if (event.key === "Enter" && found.length) pick(found[active]);
    else if (step && found.length) {
      event.preventDefault();
      active = (active + step + found.length) % found.length;
      draw();
    }
  };
  open(false);
  fill(input, [], [{ onfocus: search, oninput: search, onblur: () => open(false), onkeydown }]);
  return el(chosen ? "div.picker.chosen" : "div.picker", input, list);
}
