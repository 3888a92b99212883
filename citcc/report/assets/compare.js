// Two products side by side.

function compareView(first, second) {
  const side = (name, product, label, linkTo) => el(`div.side.${name}`,
    picker(label, linkTo, product),
    el("p.facts", el("span", say("reviews", { n: sum(product.bands) }))),
    ratingMix(product.bands));
  const gaps = contrasts((tag) => [sampleOf(first, tag), sampleOf(second, tag)], evenWeights);
  const differ = gaps.length > 0 && mixesDiffer(first.bands, second.bands);
  return [
    el("div.head", el("h1", WORDS.views.compare)),
    el("div.pair",
      side("first", first, "first_product", (product) => link("compare", product, second)),
      side("second", second, "second_product", (product) => link("compare", first, product))),
    differ && notice(say("mix_differs")),
    gaps.length ? differences(first, second, gaps) : notice(whyNotComparable(first.bands, second.bands)),
    gaps.some((gap) => gap.found)
      && wordyNote("wordy_pair", everyTagOf(first), everyTagOf(second), evenWeights),
    card("both", WORDS.side_by_side, [WORDS.side_by_side_hint, gaps.length > 0 && WORDS.ahead_hint],
      sideBySide(first, second, gaps)),
  ];
}

/** The mix of ratings at which two products are compared, in words. */
function commonMix(first, second) {
  const weights = evenWeights({ total: first.bands }, { total: second.bands });
  const bands = sharedBands(first.bands, second.bands);
  const whole = sum(bands.map((band) => weights[band]));
  return bands.map((band) => `${WORDS.bands[BANDS[band]]} ${percent(weights[band] / whole)}`).join(" · ");
}

function differences(first, second, gaps) {
  const found = gaps.filter((gap) => gap.found);
  const most = Math.max(...found.flatMap((gap) => [gap.first, gap.second]));
  const turned = found.map((gap) => ({ ...gap, first: gap.second, second: gap.first }));
  const hint = say("same_mix", { mix: commonMix(first, second) });
  const half = (name, product, rival, seen) => {
    const more = seen.filter((gap) => gap.first > gap.second);
    return card(`differences.${name}`, say("said_more_of", { name: product.name }), hint,
      more.length ? [
        el("div.keys", key("split", product.name), key("other", rival.name)),
        gapRows(product, more, most, 6),
      ] : empty("no_findings"));
  };
  return el("div.pair", half("first", first, second, found), half("second", second, first, turned));
}

/** Every tag of either product with its counts as crawled, praise and complaints apart. */
function sideBySide(first, second, gaps) {
  const ahead = new Map(gaps.filter((gap) => gap.found)
    .map((gap) => [gap.tag, gap.first > gap.second ? first : second]));
  const shares = (tag) => [first, second].map((product) => shareOf(sampleOf(product, tag)));
  const group = (sign, limit) => {
    const tags = [...TAGS.keys()].filter((tag) => TAGS[tag].sign === sign && sum(shares(tag)) > 0)
      .sort((a, b) => sum(shares(b)) - sum(shares(a)));
    const most = Math.max(...tags.flatMap(shares));
    const wing = (product, tag) => {
      const sample = sampleOf(product, tag);
      return el(ahead.get(tag) === product ? "button.wing.ahead" : "button.wing",
        { onclick: () => openTag(product, tag) },
        bar(tone(tag), shareOf(sample) / most),
        el("span.share", percent(shareOf(sample))), el("small", number(sum(sample.hits))));
    };
    const draw = (tag) => el("div.wings", wing(first, tag), el("span.name", TAGS[tag].name), wing(second, tag));
    return tags.length > 0 && [
      el("h3.wings", el("span", first.name),
        el(`span.name.${TONES[sign]}`, WORDS.tones[TONES[sign]]), el("span", second.name)),
      some(el("div"), tags, limit, draw),
    ];
  };
  return [group(1, 10), group(-1, 10), group(0, 3)];
}
