"""DeepSWIP's SUMO experiment: how much does an HOV lane delay traffic, if the sensors are noisy?

A network and a program are fitted on clean sensors. Each trial then draws days, adds noise to their sensors, assigns
the lane at random, and sees only that outcome. The paired runs give the effect that it ought to find.
"""

from __future__ import annotations

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from numpy.typing import NDArray

import propter
from examples.sumo.road import Episodes, simulate

STATES = ["free", "busy", "saturated"]
STATE_BOUNDS = (3500, 4700)  # cars an hour
DELAYED_SECONDS = 120
NOISE_LEVELS = (0, 0.5, 1, 1.5, 2, 3)  # in standard deviations of each sensor
DAYS_PER_TRIAL = 1000
METHODS = {"plug_in": "plug-in", "aipw": "AIPW"}


def states_of(episodes: Episodes) -> NDArray[np.int64]:
    return np.digitize(episodes.demand, STATE_BOUNDS)


class Predictor:
    """A network from the sensors to the state of the road, and a program from the state and the lane to the delay."""

    def __init__(self, training: Episodes) -> None:
        self.mean, self.deviation = training.sensors.mean(0), training.sensors.std(0)
        self.network = torch.nn.Sequential(torch.nn.Linear(6, 16), torch.nn.Tanh(), torch.nn.Linear(16, len(STATES)))
        optimiser = torch.optim.Adam(self.network.parameters(), lr=0.02, weight_decay=1e-3)
        for _ in range(300):
            optimiser.zero_grad()
            loss = torch.nn.functional.cross_entropy(self._logits(training.sensors), torch.tensor(states_of(training)))
            torch.autograd.backward(loss)
            optimiser.step()

        self.text = f"nn(traffic_net, [X], S, [{', '.join(STATES)}]) :: state(X, S).\n0.5::hov.\n"
        for index, state in enumerate(STATES):
            delayed = training.trip_seconds[states_of(training) == index] > DELAYED_SECONDS
            for lane, chance in zip(("\\+ hov", "hov"), delayed.sum(0) / max(len(delayed), 1), strict=True):
                self.text += f"{chance:.4f}::delayed :- state(road, {state}), {lane}.\n"
        self.program = propter.parse(self.text)

    def _logits(self, sensors: NDArray[np.float64]) -> torch.Tensor:
        return self.network(torch.tensor((sensors - self.mean) / self.deviation, dtype=torch.float32))

    def beliefs(self, sensors: NDArray[np.float64]) -> NDArray[np.float64]:
        return self._logits(sensors).detach().double().softmax(1).numpy()


def run_trial(predictor: Predictor, population: Episodes, noise: float, random: np.random.Generator) -> dict[str, Any]:
    days = random.integers(len(population.demand), size=DAYS_PER_TRIAL)
    sensors = population.sensors[days]
    beliefs = predictor.beliefs(sensors + noise * predictor.deviation * random.standard_normal(sensors.shape))
    hov = random.integers(2, size=DAYS_PER_TRIAL)
    columns: dict[str, Any] = {"lane": hov, "late": population.trip_seconds[days, hov] > DELAYED_SECONDS}
    columns |= {f"state(road,{state})": beliefs[:, index] for index, state in enumerate(STATES)}
    effects = propter.estimate(
        columns, "lane", "late", propensity=0.5, program=predictor.program, query="delayed", force="hov"
    )
    return {"ece": propter.calibration(beliefs, states_of(population)[days])["ece"], **effects}


def mean_with_margin(values: list[float]) -> dict[str, float]:
    return {"mean": float(np.mean(values)), "margin": float(1.96 * np.std(values, ddof=1) / np.sqrt(len(values)))}


def summarise(trials: list[dict[str, Any]], truth: float) -> dict[str, Any]:
    summary: dict[str, Any] = {"ece": mean_with_margin([trial["ece"] for trial in trials])}
    for method in METHODS:
        effects = [trial[method]["ate"] for trial in trials]
        summary[method] = mean_with_margin([effect["estimate"] - truth for effect in effects])
        summary[method]["coverage"] = np.mean([low <= truth <= high for low, high in (e["interval"] for e in effects)])
    return summary


def print_summary(results: dict[str, Any]) -> None:
    print(f"The lane raises the share of delayed days by {results['true_effect']:.4f}")
    print(f"{'noise':>5}{'ECE':>8}", *(f"{name + ' bias':>20}{'covers':>8}" for name in METHODS.values()))
    for level in results["levels"]:
        cells = ("{mean:+11.4f} ± {margin:.4f}{coverage:8.1%}".format(**level[method]) for method in METHODS)
        print(f"{level['noise']:5}{level['ece']['mean']:8.3f}", *cells)


def plot(results: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    for axes, key, label in [(left, "ece", None), *((right, *method) for method in METHODS.items())]:
        means, margins = ([level[key][part] for level in results["levels"]] for part in ("mean", "margin"))
        axes.errorbar(NOISE_LEVELS, means, margins, marker="o", markersize=3, capsize=4, label=label)
        axes.set_xlabel("sensor noise (standard deviations)")
    left.set(title="Calibration error (ECE)", ylim=(0, None))
    right.set(title="Bias of the effect, with 95% intervals")
    right.axhline(0, color="grey", linewidth=0.8)
    right.legend(frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--small", action="store_true", help="a quick run that only shows that it works")
    parser.add_argument("--output", type=Path, default=Path("build/sumo"), metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not (shutil.which("sumo") and shutil.which("netconvert")):
        parser.exit(1, "error: this experiment needs the SUMO simulator (Debian: sumo)\n")
    training, population, trials = (12, 10, 20) if options.small else (120, 200, 400)

    random = np.random.default_rng(options.seed)
    torch.manual_seed(options.seed)
    # Demand runs from 2,000 to 6,000 cars an hour, and quiet days are the commonest.
    quantiles = np.concatenate([(np.arange(days) + random.random(days)) / days for days in (training, population)])
    episodes = simulate(2000 + 4000 * quantiles**1.6, random.integers(2**31, size=len(quantiles)))
    predictor, days = Predictor(episodes[:training]), episodes[training:]
    open_share, restricted_share = (days.trip_seconds > DELAYED_SECONDS).mean(0)
    truth = restricted_share - open_share
    levels = [
        {"noise": noise, **summarise([run_trial(predictor, days, noise, random) for _ in range(trials)], truth)}
        for noise in NOISE_LEVELS
    ]
    results = {"true_effect": truth, "program": predictor.text, "levels": levels}

    print_summary(results)
    options.output.mkdir(parents=True, exist_ok=True)
    (options.output / "results.json").write_text(json.dumps(results, indent=1))
    plot(results, options.output / "sumo.png")
    print(f"The figures and a plot are in {options.output}")


if __name__ == "__main__":
    main()
