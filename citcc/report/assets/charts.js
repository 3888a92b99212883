// Bars, lines and the heat map.

const width = (share) => ({ style: `width:${(share * 100).toFixed(2)}%` });
const key = (name, ...label) => el("span.key", el(`i.${name}`), el("span", label));
const bar = (name, share) => el("span.track", el(`i.${name}`, width(share)));

function mixBar(bands) {
  return el("div.mix", BANDS.map((band, place) => bands[place] > 0 && el(`i.${band}`,
    { title: `${WORDS.bands[band]} ${number(bands[place])}` }, width(bands[place] / sum(bands)))));
}

function ratingMix(bands) {
  return el("div.ratings", mixBar(bands), el("div.keys", BANDS.map((band, place) =>
    bands[place] > 0 && key(band, `${WORDS.bands[band]} ${percent(bands[place] / sum(bands))}`))));
}

/** Complaints to the left of a shared axis and praise to the right, on one scale. */
function topicBars(product) {
  const topics = product.topics.toSorted((a, b) => sum(b.slice(1)) - sum(a.slice(1)));
  if (!topics.length) return empty("no_tags");
  const left = Math.max(1, ...topics.map(([, , , negative]) => negative));
  const right = Math.max(1, ...topics.map(([, positive, neutral]) => positive + neutral));
  const draw = ([topic, positive, neutral, negative]) => el("div.topic", {
    title: say("topic_counts", { positive, neutral, negative }),
  },
  el("span.name", CATEGORY.topics[topic]),
  el("span.count.complaint", number(negative)),
  el("span.sides",
    el("span.left", width(left / (left + right)),
      negative > 0 && el("i.complaint", width(negative / left))),
    el("span.right", width(right / (left + right)),
      positive > 0 && el("i.praise", width(positive / right)),
      neutral > 0 && el("i.neutral", width(neutral / right)))),
  el("span.count.praise", number(positive)));
  const keys = ["complaint", "praise", "neutral"].map((name) => key(name, WORDS.tones[name]));
  return [el("div.keys", keys), some(el("div.topics"), topics, 14, draw)];
}

/** Two shares of one tag, one bar above the other, on a scale that ends at `most`. */
function gapRow(product, { tag, first, second }, most) {
  return el("div.gap", tagButton(product, tag),
    el("span.bars", bar(tone(tag), first / most), bar("other", second / most)),
    el("span.values", el("b", percent(first)), el("small", percent(second))));
}

/** Findings, led by the strongest of each kind: praise is commoner, and would bury complaints. */
function gapRows(product, gaps, most, limit) {
  const complaints = gaps.filter((gap) => TAGS[gap.tag].sign < 0);
  const rest = gaps.filter((gap) => TAGS[gap.tag].sign >= 0);
  const room = Math.max(limit / 2, limit - complaints.length);
  const lead = [...rest.slice(0, room), ...complaints].slice(0, limit);
  const ordered = [...lead, ...gaps.filter((gap) => !lead.includes(gap))];
  return some(el("div"), ordered, limit, (gap) => gapRow(product, gap, most));
}

function wordyNote(text, ...sides) {
  const rates = wordiness(...sides)?.map((rate) => rate.toFixed(1));
  return rates && el("p.note.wordy", say(text, { first: rates[0], second: rates[1] }));
}

const PLOT = { width: 320, height: 132, left: 36, right: 8, top: 10, bottom: 22 };

function trendChart(product, tag) {
  const { periods } = product.trend;
  const points = periods.map((_, period) => {
    const [own, others] = samplesIn(product.trend, tag, period, period + 1);
    return { own, share: shareOf(own), others: shareBeside(own, others) };
  });
  const peak = Math.max(0.01, ...points.flatMap((point) => [point.share, point.others]));
  const top = [2, 4, 6, 10, 14, 20, 30, 40, 60, 80, 100].find((step) => step >= peak * 100 - 1e-9);
  const x = (period) =>
    PLOT.left + (period * (PLOT.width - PLOT.left - PLOT.right)) / (periods.length - 1);
  const y = (share) => PLOT.top + (1 - (share * 100) / top) * (PLOT.height - PLOT.top - PLOT.bottom);
  // A step of no length draws a lone point between two gaps.
  const line = (shares) => shares.map((share, period) => (share === null ? ""
    : `${shares[period - 1] == null ? "M" : "L"}${x(period)} ${y(share)}h0`)).join("");
  const own = line(points.map((point) => point.share));
  const grid = [0, top / 2, top].map((step) => [
    svg("line", { x1: PLOT.left, x2: x(periods.length - 1), y1: y(step / 100), y2: y(step / 100) }),
    svg("text", { x: PLOT.left - 6, y: y(step / 100) + 3, "text-anchor": "end" }, `${step}%`),
  ]);
  const label = (period, anchor, days) =>
    svg("text", { x: x(period), y: PLOT.height - 5, "text-anchor": anchor }, day(days));
  const dots = points.map((point, period) =>
    svg("circle", { cx: x(period), cy: y(point.share), r: 2.6 }, svg("title", say("period", {
      from: day(periods[period][0]), to: day(periods[period][1]), share: percent(point.share),
      hits: sum(point.own.hits), total: sum(point.own.total),
    }))));
  const middle = Math.floor(periods.length / 2);
  return svg(`svg.trend.${tone(tag)}`,
    { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": TAGS[tag].name },
    grid,
    svg("path.area", { d: `${own}V${y(0)}H${x(0)}Z` }),
    svg("path.others", { d: line(points.map((point) => point.others)) }),
    svg("path.own", { d: own }),
    dots,
    label(0, "start", periods[0][0]),
    periods.length > 4 && label(middle, "middle", periods[middle][0]),
    label(periods.length - 1, "end", periods.at(-1)[1]));
}

const trendKeys = () =>
  el("div.keys", key("line", WORDS.this_product), key("line.dashed", WORDS.others_same_days));

function heatMap({ rows, columns, cells }) {
  const cell = (count, place, column) => el("td", {
    // The square root keeps a row's lesser clusters visible beside its largest.
    style: `--heat:${Math.round(100 * Math.sqrt(count / Math.max(1, ...cells[place])))}%`,
    title: `${rows[place].join(" ")} × ${columns[column].join(" ")}: ${number(count)}`,
  });
  const head = (words) => el("th", { title: words.join(" ") }, el("span", words.slice(0, 2).join("・")));
  return el("div.scroll", el("table.heat",
    el("thead", el("tr", el("td"), columns.map(head))),
    el("tbody", cells.map((counts, place) =>
      el("tr", head(rows[place]), counts.map((count, column) => cell(count, place, column)))))));
}
