"""Made-up phone reviews from a seed, for the bundled sample, the tests and the benchmark.

python -m sample.generate    # writes sample/phones.csv again
"""

import csv
import datetime
import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
MATERIAL = tomllib.loads((HERE / "clauses.toml").read_text(encoding="utf-8"))
POINTS, PRODUCTS, RISING = MATERIAL["points"], MATERIAL["products"], MATERIAL["rising"]
FIRST_DAY, DAYS = datetime.date(2024, 1, 1), 366
SAMPLE_REVIEWS = 4_000
# For each rating: its weight, and the chance that a point made is a complaint.
RATINGS = {5: (60, 0.04), 4: (16, 0.25), 3: (9, 0.55), 2: (5, 0.85), 1: (10, 0.96)}
COLUMNS = ("review_id", "product_id", "rating", "date", "text")


class Review(NamedTuple):
    review_id: str
    product_id: str
    rating: int
    date: datetime.date
    text: str
    planted: list[tuple[str, str, int]]  # wording, point, polarity


def reviews(count: int, seed: int = 0) -> Iterator[Review]:
    """`count` reviews in order of date, spread over one year."""
    rng = random.Random(seed)
    for number in range(count):
        day = number * DAYS // count
        [product] = rng.choices(list(PRODUCTS), [p["weight"] for p in PRODUCTS.values()])
        [rating] = rng.choices(list(RATINGS), [weight for weight, _ in RATINGS.values()])
        signs = _signs(rng, product, rating)
        if product == RISING["product"] and rng.random() < 1.2 * (day / DAYS - 2 / 3):
            signs[RISING["point"]] = -1
            rating = min(rating, rng.randint(2, 4))
        planted = [
            (_worded(rng, POINTS[point]["praise" if sign > 0 else "complaint"]), point, sign)
            for point, sign in sorted(signs.items(), key=lambda item: -item[1])
        ]
        date = FIRST_DAY + datetime.timedelta(day)
        yield Review(f"r{number + 1}", product, rating, date, _text(rng, planted, rating), planted)


def _signs(rng: random.Random, product: str, rating: int) -> dict[str, int]:
    signs: dict[str, int] = {}
    for _ in range(rng.choice((1, 2, 2, 3, 3, 4, 5))):
        sign = -1 if rng.random() < RATINGS[rating][1] else 1
        known_for = PRODUCTS[product]["strong" if sign > 0 else "weak"]
        weights = [p["weight"] * (3 if name in known_for else 1) for name, p in POINTS.items()]
        signs.setdefault(rng.choices(list(POINTS), weights)[0], sign)
    return signs


def _text(rng: random.Random, planted: list[tuple[str, str, int]], rating: int) -> str:
    parts = [_worded(rng, MATERIAL["openings"])] if rng.random() < 0.5 else []
    for i, (wording, _, sign) in enumerate(planted):
        turns = i > 0 and sign != planted[i - 1][2]
        parts.append(rng.choice(("就是", "不过", "但是")) + wording if turns else wording)
    if rng.random() < 0.4:
        closings = MATERIAL["happy_closings" if rating > 3 else "unhappy_closings"]
        parts.append(_worded(rng, closings))
    breaks = [*rng.choices("，。 ", (12, 2, 1), k=len(parts) - 1), rng.choice(("。", "！", ""))]
    return "".join(part + mark for part, mark in zip(parts, breaks, strict=True))


def _worded(rng: random.Random, templates: list[str]) -> str:
    def choose(match: re.Match[str]) -> str:
        return str(rng.choice(MATERIAL["degrees"] if match[1] == "很" else match[1].split("|")))

    return re.sub(r"\{(.*?)\}", choose, rng.choice(templates))


def write_sample(path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = (review[: len(COLUMNS)] for review in reviews(SAMPLE_REVIEWS))
        csv.writer(file, lineterminator="\n").writerows([COLUMNS, *rows])


if __name__ == "__main__":
    write_sample(HERE / "phones.csv")
