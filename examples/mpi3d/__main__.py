"""DeepSWIP's MPI3D experiment: what if the object in this picture had another shape?

python -m examples.mpi3d                       on synthetic look-alike pictures
python -m examples.mpi3d --data mpi3d_toy.npz  on the real data set
"""

from __future__ import annotations

import argparse
import itertools
import json
import time
import warnings
import zipfile
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray

import propter
from examples.mpi3d.networks import as_batch, train
from examples.mpi3d.pictures import OUTCOMES, Pictures, draw_look_alikes, read_mpi3d

SCENE = Path(__file__).parent.parent / "scene.pl"
QUERIES = ["rolls(img)", "stable(img)", "can_stack(img)", "risky_on_shelf(img)"]
SHAPES = OUTCOMES["shape"]
Floats = NDArray[np.float64]


def materialize(outputs: dict[str, Floats]) -> list[propter.Program]:
    """An ordinary ProbLog program for each picture, with the networks' outputs as its probabilities."""
    scene = propter.load(SCENE)
    for name, rows in outputs.items():
        scene.bind(f"{name}_net", rows.__getitem__)
    pictures = np.arange(len(outputs["shape"]))
    return [propter.parse(scene.bind_input("img", picture).materialize(QUERIES)) for picture in pictures]


def ask_one_by_one(programs: list[propter.Program], method: Literal["auto", "twin"]) -> tuple[Floats, float]:
    """The answers [pictures, shapes, queries], and the seconds per call. Each call grounds and compiles afresh."""
    calls = list(itertools.product(programs, SHAPES, QUERIES))
    start = time.process_time()
    answers = [
        program.prob(query, intervene={"shape(img,_)": shape}, method=method)[query] for program, shape, query in calls
    ]
    return np.reshape(answers, (-1, len(SHAPES), len(QUERIES))), (time.process_time() - start) / len(calls)


def ask_compiled(outputs: dict[str, Floats]) -> tuple[Floats, float]:
    """The same from one circuit, with its compilation in the time."""
    columns = {
        f"{name}(img,{outcome})": outputs[name][:, index]
        for name, outcomes in OUTCOMES.items()
        for index, outcome in enumerate(outcomes)
    }
    scene = propter.load(SCENE)
    start = time.process_time()
    model = scene.compile(QUERIES, forcible="shape(img,_)")
    answers = np.stack([model.evaluate(columns, intervene={"shape(img,_)": shape}) for shape in SHAPES], axis=1)
    return answers, (time.process_time() - start) / answers.size


def count_rules(program: propter.Program, query: str) -> dict[str, float]:
    """Ground rules behind a query, as a mean over the forced shapes."""

    def mean(figure: str, method: Literal["auto", "twin"]) -> float:
        figures: list[dict[str, float]] = [{} for _ in SHAPES]
        for shape, stats in zip(SHAPES, figures, strict=True):
            program.prob(query, intervene={"shape(img,_)": shape}, method=method, stats=stats)
        return float(np.mean([stats[figure] for stats in figures]))

    return {
        "before": mean("rules before interventions", "auto"),
        "single_world": mean("rules after interventions", "auto"),
        "twin": mean("rules after interventions", "twin"),
    }


def experiment(training: Pictures, test: Pictures, asked: int, epochs: int) -> dict[str, Any]:
    outputs, labels, scores = {}, {}, {}
    for name, outcomes in OUTCOMES.items():
        network = train(training.pixels, training.labels[name], len(outcomes), epochs if name == "shape" else 3)
        with torch.no_grad():
            beliefs = network(as_batch(test.pixels)).double().softmax(1).numpy()
        outputs[name], labels[name] = beliefs[:asked], np.eye(len(outcomes))[test.labels[name][:asked]]
        with warnings.catch_warnings(action="ignore"):  # they are about the temperature, which is not used
            found = propter.calibration(beliefs, test.labels[name])
        scores[name] = {"accuracy": found["accuracy"], "ece": found["ece"]}

    programs = materialize(outputs)
    single_world, single_world_seconds = ask_one_by_one(programs, "auto")
    twin, twin_seconds = ask_one_by_one(programs, "twin")
    compiled, compiled_seconds = ask_compiled(outputs)
    truth, _ = ask_one_by_one(materialize(labels), "auto")
    squared_errors = (single_world - truth) ** 2
    return {
        "networks": scores,
        "calls": single_world.size,
        "agreeing_with_twin": int((np.abs(single_world - twin) <= 1e-12).sum()),
        "largest_gap_to_twin": np.abs(single_world - twin).max(),
        "largest_gap_to_compiled": np.abs(single_world - compiled).max(),
        "seconds_per_call": {"single_world": single_world_seconds, "twin": twin_seconds, "compiled": compiled_seconds},
        "rules": {query: count_rules(programs[0], query) for query in QUERIES},
        "rmse": dict(zip(QUERIES, np.sqrt(squared_errors.mean((0, 1))).tolist(), strict=True)),
        "rmse_by_shape": dict(zip(QUERIES, np.sqrt(squared_errors.mean(0)).T.tolist(), strict=True)),
    }


def print_summary(results: dict[str, Any]) -> None:
    print(f"Pictures: {results['pictures']}")
    for name, scores in results["networks"].items():
        print(f"{name} network: accuracy {scores['accuracy']:.3f}, ECE {scores['ece']:.3f}")
    print(f"{results['agreeing_with_twin']} of {results['calls']} answers agree with the twin within 1e-12")
    for method, seconds in results["seconds_per_call"].items():
        print(f"{method}: {1000 * seconds:.3g} ms a call")
    print(f"{'query':<22}{'RMSE':>8}{'rules':>8}{'pruned':>8}{'twin':>8}")
    for query in QUERIES:
        print(f"{query:<22}{results['rmse'][query]:8.4f}", *(f"{n:7.1f}" for n in results["rules"][query].values()))


def plot(results: dict[str, Any], examples: Pictures, path: Path) -> None:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(2, 3))
    left.imshow(np.vstack([np.hstack(list(row)) for row in examples.pixels[:12].reshape(3, 4, 64, 64, 3)]))
    left.set(title=results["pictures"], xticks=[], yticks=[])
    errors = np.array([results["rmse_by_shape"][query] for query in QUERIES])
    right.imshow(errors, cmap="Blues", vmin=0, vmax=2 * errors.max() or 1, aspect="auto")
    for (row, column), error in np.ndenumerate(errors):
        right.text(column, row, f"{error:.3f}" if error > 1e-12 else "0", ha="center", va="center")
    right.set_xticks(range(len(SHAPES)), SHAPES, fontsize=8)
    right.set_yticks(range(len(QUERIES)), [query.partition("(")[0] for query in QUERIES])
    right.set(title="RMSE against the true labels", xlabel="forced shape")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, metavar="FILE.npz", help="the real MPI3D pictures")
    parser.add_argument("--small", action="store_true", help="a quick run that only shows that it works")
    parser.add_argument("--output", type=Path, default=Path("build/mpi3d"), metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    training, test, asked, epochs = (800, 100, 20, 3) if options.small else (8368, 2000, 500, 20)

    random = np.random.default_rng(options.seed)
    torch.manual_seed(options.seed)
    try:
        count = training + test
        pictures = read_mpi3d(options.data, count, random) if options.data else draw_look_alikes(count, random)
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        parser.exit(1, f"error: cannot read {options.data}: {error}\n")
    results = {"pictures": options.data.name if options.data else "synthetic look-alikes"}
    results |= experiment(pictures[:training], pictures[training:], asked, epochs)

    print_summary(results)
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "results.json").write_text(json.dumps(results, indent=1))
    plot(results, pictures, options.output / "mpi3d.png")
    print(f"The figures and a plot are in {options.output}")


if __name__ == "__main__":
    main()
