// The address after "#" holds the view and its products, so Back and bookmarks work.

const VIEWS = Object.entries({
  product: PRODUCTS.length > 0 && productView,
  compare: PRODUCTS.length > 1 && compareView,
  category: categoryView,
  run: DATA.run && runView,
}).filter(([, draw]) => draw);

/** The most reviewed product that passes the earliest test that any passes. */
function firstThat(among, ...tests) {
  const real = among.filter((product) => product !== NO_PRODUCT);
  return tests.map((test) => real.find(test)).find(Boolean) ?? real[0] ?? among[0];
}

// Where the address names no product, the page opens on those that it can compare.
const opening = () => firstThat(PRODUCTS,
  ({ bands }) => sharedBands(bands, minus(CATEGORY.bands, bands)).length);

function rivalOf(product) {
  const comparable = ({ bands }) => sharedBands(bands, product.bands).length;
  return firstThat(PRODUCTS.filter((other) => other !== product),
    (other) => comparable(other) && !mixesDiffer(other.bands, product.bands), comparable);
}

function show() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const product = (name) => PRODUCTS.find(({ id }) => id === asked.get(name));
  const [view, draw] = VIEWS.find(([name]) => name === asked.get("view")) ?? VIEWS[0];
  const first = product("a") ?? opening();
  const second = product("b") ?? rivalOf(first);
  document.querySelector("dialog").close();
  document.querySelector("nav").replaceChildren(...VIEWS.map(([name]) => el("a",
    { href: link(name, first, product("b")), "aria-current": name === view ? "page" : "false" },
    WORDS.views[name])));
  const absent = asked.has("a") && !product("a") && notice(say("not_here", { id: asked.get("a") }));
  document.querySelector("main").replaceChildren(el(`div.view.${view}`, absent, draw(first, second)));
  scrollTo(0, 0);
}

fill(document.querySelector("footer"), [], [
  leftOut() && el("p", leftOut()),
  DATA.quotesLeftOut > 0 && el("p", say("quotes_left_out", { n: DATA.quotesLeftOut })),
  el("p", WORDS.method),
  el("p.facts", el("span", "citcc"), el("span", DATA.runId), el("span", DATA.created.slice(0, 10))),
]);
document.querySelector("dialog").addEventListener("click", ({ target, currentTarget }) => {
  if (target === currentTarget) currentTarget.close(); // the backdrop
});
addEventListener("hashchange", show);
show();
