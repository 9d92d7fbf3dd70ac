import os
import signal
import time

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, as_completed, futures_of

import propter


def test_a_worker_killed_midway_changes_nothing(scene):
    def slowly(partition):
        time.sleep(0.1)
        return partition

    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "size(img,small)": random.random(24_000),
            "intervene:shape(img,_)": random.choice(["cube", "cone", None], 24_000),
        }
    )
    rows["size(img,large)"] = 1 - rows["size(img,small)"]
    model = scene.compile("falls(img)", evidence="falls(img)", forcible="shape(img,_)")
    frame = dd.from_pandas(rows, npartitions=24)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster,
        Client(cluster) as client,
    ):
        workers = client.run(os.getpid)
        answers = propter.dask.evaluate(model, frame.map_partitions(slowly, meta=frame._meta)).persist()
        partitions = futures_of(answers)
        for done, _ in enumerate(as_completed(partitions)):
            if done == 4:
                break
        assert not all(partition.done() for partition in partitions)
        victim = next(iter(workers.values()))
        os.kill(victim, signal.SIGKILL)
        pd.testing.assert_frame_equal(answers.compute(), model.evaluate(rows))
        assert victim not in client.run(os.getpid).values()


def test_wrong_columns_are_refused_before_any_work(treatment):
    frame = dd.from_pandas(pd.DataFrame({"evidence:hardy": [True]}), npartitions=1)
    with pytest.raises(propter.InputError, match="not compiled for observing hardy"):
        propter.dask.evaluate(treatment.compile("recovers"), frame)
