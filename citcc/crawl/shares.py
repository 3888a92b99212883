"""Dealing a crawl's files out to tasks of about equal work."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from citcc.crawl.listing import Source

_FILE_COST = 20_000  # opening a file, in bytes of reviews that take as long
_SMALLEST_TASK, _LARGEST_TASK = 1_000_000, 64_000_000
_TASKS_A_CORE = 2
_MOST_PARTS = 32  # each part parses the whole file
_WORKBOOKS = (".xlsx", ".xls")  # each part would hold the whole file in memory


@dataclass(frozen=True)
class Share:
    """Every `parts`-th block of a file, from block `part` on."""

    source: Source
    part: int
    parts: int

    @property
    def cost(self) -> int:
        return _FILE_COST + self.source.size // self.parts


def deal(sources: Sequence[Source], cores: int) -> list[list[Share]]:
    """The shares of each task: small files go together, and a large one is split among cores."""
    total = sum(source.size + _FILE_COST for source in sources)
    size = min(max(total / (_TASKS_A_CORE * cores), _SMALLEST_TASK), _LARGEST_TASK)
    shares = []
    for source in sources:
        whole = source.uri.lower().endswith(_WORKBOOKS)
        parts = 1 if whole else max(1, min(round(source.size / size), cores, _MOST_PARTS))
        shares += [Share(source, part, parts) for part in range(parts)]
    wanted = ceil(total / size - 1e-9)
    if wanted > cores:
        wanted = ceil(wanted / cores) * cores  # whole waves leave no core idle at the end
    tasks: list[list[Share]] = [[] for _ in range(min(wanted, len(shares)))]
    loads = [(0, index) for index in range(len(tasks))]
    for share in sorted(shares, key=lambda share: -share.cost):
        load, index = loads[0]
        tasks[index].append(share)
        heapq.heapreplace(loads, (load + share.cost, index))
    return tasks
