"""Maps a compiled model over a Dask dataframe. Dask schedules the partitions, and reruns those of a lost worker."""

from __future__ import annotations

from typing import Any

from propter._errors import InputError
from propter._model import Model

__all__ = ["evaluate"]


def evaluate(model: Model, frame: Any, *, log: bool = False, threads: int = 1) -> Any:
    """`Model.evaluate` on each partition: a lazy frame with the same index, the answers and `evidence_probability`.

    Networks that are bound to the model run here, once. `threads` is for each partition.
    """
    columns = [c for c in model._native.find_choices([str(name) for name in frame.columns]) if c is not None]
    complete = Model(model._with_networks(columns, {}))
    # No row is read, but wrong columns are refused now and not on a worker.
    meta = complete.evaluate(frame._meta, log=log)
    return frame.map_partitions(_evaluate_partition, complete, log, threads, meta=meta)


def _evaluate_partition(partition: Any, model: Model, log: bool, threads: int) -> Any:
    try:
        return model.evaluate(partition, log=log, threads=threads)
    except InputError as error:
        where = f"in the partition that starts at index {partition.index[0]}"
        raise InputError(f"{where}, {error.message}", error.kind, help=error.help) from None
