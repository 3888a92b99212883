// Comparing shares. Crawls take a quota of each rating, so every comparison is made within rating
// bands and the bands are then weighed alike on all sides.
// A sample is {hits, total}: by band, the reviews with a tag and all reviews.

const MIN_BAND_REVIEWS = 5;
// A finding rests on ten reviews, three standard errors and a gap worth acting on.
const FINDING = { reviews: 10, errors: 3, ratio: 1.25, gap: 0.005 };
const FASTER_ERRORS = 2;
const MIX_GAP = 0.1;
const WORDY_RATIO = 1.5;
const NO_BANDS = [0, 0, 0, 0];

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const minus = (a, b) => a.map((value, band) => value - b[band]);
const addUp = (rows) => NO_BANDS.map((_, band) => sum(rows.map((row) => row[band])));

// A band counts for as much as its thinner side can bear out, as in Mantel and Haenszel's test.
const evenWeights = (a, b) => a.total.map((n, band) => (n * b.total[band]) / (n + b.total[band]));
const ownWeights = (a) => a.total;

/** The bands in which each of these review counts is large enough to compare. */
const sharedBands = (...totals) =>
  [...NO_BANDS.keys()].filter((band) => totals.every((total) => total[band] >= MIN_BAND_REVIEWS));

/** Each sample's share, variance and size over the bands that all have; null if there are none. */
function standardise(samples, weights) {
  const bands = sharedBands(...samples.map((sample) => sample.total));
  if (!bands.length) return null;
  const whole = sum(bands.map((band) => weights[band]));
  const over = (term) => sum(bands.map((band) => term(band, weights[band] / whole)));
  const pooled = (band) =>
    sum(samples.map((s) => s.hits[band])) / sum(samples.map((s) => s.total[band]));
  return samples.map(({ hits, total }) => {
    const own = (band) => hits[band] / total[band];
    const spread = (rate) => over((band, w) => (w * w * rate(band) * (1 - rate(band))) / total[band]);
    return {
      share: over((band, w) => w * own(band)),
      // Either estimate alone is too bold for a rare tag: one at zero hits, the other at a few.
      variance: Math.max(spread(own), spread(pooled)),
      size: over((band) => total[band]),
    };
  });
}

/** The two standardised shares, and whether the gap between them is a finding. */
function contrast(a, b, weigh) {
  const sides = standardise([a, b], weigh(a, b));
  if (!sides) return null;
  const [first, second] = sides.map((side) => side.share);
  const [low, high] = [Math.min(first, second), Math.max(first, second)];
  const errors = (high - low) / Math.sqrt(sides[0].variance + sides[1].variance);
  const found = errors >= FINDING.errors
    && high * Math.min(sides[0].size, sides[1].size) >= FINDING.reviews
    && high >= low * FINDING.ratio && high - low >= FINDING.gap;
  return { first, second, errors, found, covered: sides[0].size / sum(a.total), against: sides[1].size };
}

/** Tags to a review on each side, if one side says so much more that all its shares are lifted. */
function wordiness(a, b, weigh) {
  const rates = standardise([a, b], weigh(a, b)).map((side) => side.share);
  return Math.max(...rates) > WORDY_RATIO * Math.min(...rates) ? rates : null;
}

function mixesDiffer(a, b) {
  return sum(a.map((n, band) => Math.abs(n / sum(a) - b[band] / sum(b)))) / 2 >= MIX_GAP;
}

/** A tag's samples in periods `from` to `to`: the product's, and the other products'. */
function samplesIn(trend, tag, from, to) {
  return [0, 1].map((side) => ({
    hits: addUp(trend.series[tag][side].slice(from, to)),
    total: addUp(trend.series[EVERY_REVIEW][side].slice(from, to)),
  }));
}

/** The last third of a product's periods against the rest, if the tag rose and outran the others. */
function rise(trend, tag) {
  const split = Math.floor((trend.periods.length * 2) / 3);
  const [before, othersBefore] = samplesIn(trend, tag, 0, split);
  const [after, othersAfter] = samplesIn(trend, tag, split);
  const own = contrast(before, after, evenWeights);
  if (!own?.found || own.second < own.first) return null;
  const found = { tag, since: trend.periods[split][0], errors: own.errors };
  const all = standardise([before, after, othersBefore, othersAfter], evenWeights(before, after));
  if (!all || all[1].size < sum(after.total) / 2) return { ...found, own: [own.first, own.second] };
  const shares = all.map((side) => side.share);
  const lead = shares[1] - shares[0] - Math.max(0, shares[3] - shares[2]);
  const faster = lead >= FASTER_ERRORS * Math.sqrt(sum(all.map((side) => side.variance)));
  return faster ? { ...found, own: shares.slice(0, 2), others: shares.slice(2) } : null;
}
