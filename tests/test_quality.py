"""Floors under the figures of docs/quality.md, where the labelled sets are at hand."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

SCORER = Path(__file__).parents[2] / "shared" / "score.py"
AT_LEAST = {
    "phones": {
        "nmi": 0.93,
        "purity": 0.87,
        "ari": 0.84,
        "coverage": 0.94,
        "complaints_found": 0.87,
    },
    "complaints": {"recall": 0.65, "precision": 0.84},
    "hotels": {"purity": 0.66, "ari": 0.48, "coverage": 0.72, "complaints_found": 0.62},
    "makeup": {"f1": 0.635, "polarity": 0.94},
}
AT_MOST = {
    "phones": {"flipped": 0.01, "false_tags": 0.1},
    "hotels": {"flipped": 0.025, "false_tags": 0.1},
}

pytestmark = pytest.mark.skipif(not SCORER.exists(), reason="the labelled sets are not here")


def score(name):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        [sys.executable, SCORER, name],
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def scorings():
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(AT_LEAST, pool.map(score, AT_LEAST), strict=True))


@pytest.mark.parametrize("name", AT_LEAST)
def test_quality_holds(scorings, name):
    scoring = scorings[name]
    assert scoring.returncode == 0, scoring.stderr
    figures = json.loads(scoring.stdout.splitlines()[-1])
    low = {key: figures[key] for key, floor in AT_LEAST[name].items() if figures[key] < floor}
    high = {key: figures[key] for key, most in AT_MOST.get(name, {}).items() if figures[key] > most}
    assert low | high == {}
