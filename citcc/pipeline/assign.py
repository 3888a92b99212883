"""Giving phrases and mentions their polarity and tag, a batch at a time, on executors too."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast

from citcc.model.model import Model
from citcc.model.polarity import Polarity
from citcc.store.schemas import SCHEMAS
from citcc.text.mention import MENTION

_VERDICT = pa.struct({"polarity": pa.int32(), "tag_id": pa.string()})
_SEPARATOR = "\n"  # a line break ends a clause, so no aspect holds one
REVIEW = pa.schema(
    [
        *(SCHEMAS["mentions"].field(n) for n in ("review_id", "product_id", "rating", "date")),
        pa.field("mentions", pa.list_(pa.struct([*MENTION, *_VERDICT]))),
    ]
)

Batches = Iterable[pa.RecordBatch]


class Assigner:
    """`Model.assign` behind a table of the frequent phrases, so that any phrase gets a tag."""

    def __init__(self, model: Model, frequent: pa.Table) -> None:
        self._model = model
        keys = _keys(frequent["aspect"], frequent["opinion"]).to_pylist()
        self._known = {key: self._assign(key) for key in keys}

    def phrases(self, cells: pa.RecordBatch) -> pa.RecordBatch:
        """Rows of `cooccurrence` as rows of `phrases`."""
        verdicts = self._verdicts(cells["aspect"], cells["opinion"])
        columns = [cells["aspect"], cells["opinion"], cells["count"], *verdicts]
        return pa.record_batch(columns, SCHEMAS["phrases"])

    def reviews(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """Reviews as `REVIEW`: each mention has its tag, and those of a blocked word are gone."""
        found = batch["mentions"].flatten()
        polarity, tag_id = self._verdicts(found.field("aspect"), found.field("opinion"))
        schema = REVIEW.field("mentions").type
        tagged = pa.StructArray.from_arrays(
            [*found.flatten(), polarity, tag_id], fields=list(schema.value_type)
        )
        kept = tag_id.is_valid()
        owners = pc.list_parent_indices(batch["mentions"]).filter(kept).to_numpy()
        offsets = np.searchsorted(owners, np.arange(len(batch) + 1)).astype(np.int32)
        mentions = pa.ListArray.from_arrays(offsets, tagged.filter(kept), schema)
        return pa.record_batch([*(batch[name] for name in REVIEW.names[:-1]), mentions], REVIEW)

    def _verdicts(self, aspects: pa.Array, opinions: pa.Array) -> list[pa.Array]:
        keys = _keys(aspects, opinions).dictionary_encode()
        distinct = [self._known.get(k) or self._assign(k) for k in keys.dictionary.to_pylist()]
        return list(pa.array(distinct, _VERDICT).take(keys.indices).flatten())

    def _assign(self, key: str) -> tuple[int, str | None]:
        aspect, _, opinion = key.partition(_SEPARATOR)
        return self._model.assign(aspect, opinion)


@dataclass(frozen=True)
class OnExecutors:
    """A method of a broadcast `Assigner`, for `mapInArrow`."""

    assigner: "Broadcast[Assigner]"
    method: Callable[[Assigner, pa.RecordBatch], pa.RecordBatch]

    def __call__(self, batches: Batches) -> Iterator[pa.RecordBatch]:
        return (self.method(self.assigner.value, batch) for batch in batches)


def polarity_sums(polarity: Polarity, batches: Batches) -> Iterator[pa.RecordBatch]:
    """Rows of `cooccurrence` as their terms of `opinion_polarity`."""
    for cells in batches:
        phrases = zip(cells["aspect"].to_pylist(), cells["opinion"].to_pylist(), strict=True)
        scores = np.array([polarity.score(*phrase) for phrase in phrases])
        # Whole multiples of 2**-16 add up exactly, in whatever order partitions arrive.
        sums = np.round(scores * 2**16) / 2**16 * cells["count"].to_numpy()
        yield pa.record_batch([cells["opinion"], sums, cells["count"]], SCHEMAS["opinion_polarity"])


def _keys(aspects: pa.Array, opinions: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(aspects, opinions, _SEPARATOR)
