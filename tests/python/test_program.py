import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from conftest import TREATMENT
from pytest import approx

import propter

UNTREATED = {"evidence": {"treated": True, "recovers": True}, "intervene": {"treated": False}}
ENDLESS = "loop(N) :- between(1, 1000000000, X), between(1, 1000000000, Y), X + Y < N. query(loop(0))."


@pytest.mark.parametrize("method", ["auto", "twin"])
def test_counterfactual(treatment, method):
    answer = treatment.prob("recovers", method=method, **UNTREATED)
    assert answer == {"recovers": approx(0.2 / 0.52)}
    assert answer.evidence_probability == approx(0.26) and answer.exact


def test_conditions_in_every_spelling(treatment):
    for evidence in (
        {"hardy": False},
        {"hardy": np.False_},
        {"hardy": 0, "treated": None},
        "hardy=false",
        ["hardy=false"],
    ):
        assert treatment.prob("recovers", evidence=evidence)["recovers"] == approx(0.2)


def test_each_value_of_an_intervention(treatment, scene):
    each = treatment.prob("recovers", intervene={"treated": "*"})
    assert (each[True]["recovers"], each[False]["recovers"]) == approx((0.52, 0.2))
    shapes = scene.prob(["falls(img)", "breaks(img)"], evidence="falls(img)", intervene={"shape(img,_)": "*"})
    assert shapes["cube"]["falls(img)"] == approx(0.2757495957)
    assert shapes["cylinder"]["breaks(img)"] == approx(0.2774109870)
    assert shapes["cone"].evidence_probability == approx(0.24369936)


def test_queries_replace_the_programs_own():
    program = propter.parse(TREATMENT + " query(hardy).")
    assert list(program.prob()) == ["hardy"] and list(program.prob("treated")) == ["treated"]


def test_errors_have_places_and_survive_pickling():
    with pytest.raises(propter.InputError) as caught:
        propter.parse("0.5::a.\nb :- a,, a.", name="model.pl")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.kind) == ("model.pl", 2, "ParseError")
    assert "b :- a,, a." in str(error)


def test_wrong_arguments(treatment):
    with pytest.raises(TypeError, match="evidnece"):
        treatment.prob("recovers", evidnece="hardy")
    with pytest.raises(propter.UsageError, match="auto, twin"):
        treatment.prob("recovers", method="quick")
    with pytest.raises(ValueError, match="timeout"):
        treatment.prob("recovers", timeout=-1)


def test_other_threads_run_until_the_time_limit():
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.wait(0.01):
            ticks.append(1)

    thread = threading.Thread(target=tick)
    thread.start()
    figures = {}
    with pytest.raises(propter.LimitError):
        propter.parse(ENDLESS).prob(timeout=0.5, stats=figures)
    stop.set()
    thread.join()
    assert len(ticks) > 5 and figures["grounding seconds"] > 0.4


def test_ctrl_c_leaves_the_program_usable():
    script = f"""
import propter
program = propter.parse({ENDLESS + " 0.5::a."!r})
try:
    print(flush=True)
    program.prob()
except KeyboardInterrupt:
    print(program.prob("a"))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=10)[0] == "{'a': 0.5}\n"
        finally:
            process.kill()


def test_what_the_program_writes(capsys):
    propter.parse("a :- writenl(hello).").prob("a")
    assert "hello" in capsys.readouterr().out


def test_problog_tasks(treatment):
    world = treatment.mpe(["treated", "responds", "hardy"], evidence="recovers")
    assert world["assignment"] == {"treated": True, "responds": True, "hardy": False}
    assert world["probability"] == approx(0.16)
    assert treatment.map("hardy", evidence="recovers")["probability"] == approx(0.2 / 0.36)
    assert sum(proof["probability"] for proof in treatment.explain("recovers")["recovers"]["proofs"]) == approx(0.36)
    assert list(propter.parse(treatment.ground("recovers", **UNTREATED)).prob().values()) == approx([0.2 / 0.52])
    assert treatment.ground("recovers", format="dot").startswith("digraph")
    choice = propter.parse("?::act. 0.7::luck. win :- act, luck. utility(win, 10). utility(act, -2).").dt()
    assert choice == {"decisions": {"act": True}, "score": approx(5)}


def test_learning_from_dicts_and_frames():
    examples = [{"a": True}, {"a": True}, {"a": True}, {"a": False}]
    for given in (examples, pd.DataFrame(examples)):
        ((_, value),) = propter.parse("t(_)::a.").lfi(given)["parameters"]
        assert value == approx(0.75)


def test_why_and_sensitivity(treatment, tmp_path):
    assert treatment.why("recovers")["treated"] == approx(
        {"probability": 0.26 / 0.36, "necessity": 0.16 / 0.36, "sufficiency": 0.4}
    )
    found = treatment.sensitivity("recovers", errors={"hardy": 0.05}, html=tmp_path / "report.html")
    assert found["gradients"]["recovers"] == approx({"hardy": 0.8, "responds": 0.4, "treated": 0.32})
    low, high = found["intervals"]["recovers"]
    assert low <= 0.32 + 1e-12 and high >= 0.4 - 1e-12
    assert "hardy" in (tmp_path / "report.html").read_text()


def test_sampling(treatment):
    estimate = treatment.prob("recovers", samples=100_000, **UNTREATED)
    low, high = estimate.intervals["recovers"]
    assert not estimate.exact and low < estimate["recovers"] < high
    assert estimate["recovers"] == approx(0.2 / 0.52, abs=0.01)
    worlds = pd.DataFrame(treatment.sample(["recovers", "hardy"], samples=5000))
    assert worlds.recovers.mean() == approx(0.36, abs=0.03) and worlds.recovers[worlds.hardy].all()
    assert propter.parse("normal(180,8)::height.").sample("height", samples=2000)["height"].mean() == approx(180, abs=1)


def test_calibration_and_effects(treatment, tmp_path):
    outputs = pd.DataFrame(
        {"cat": [0.9, 0.9, 0.2, 0.6], "dog": [0.1, 0.1, 0.8, 0.4], "label": ["cat", "cat", "dog", "dog"]}
    )
    outputs.to_csv(tmp_path / "outputs.csv", index=False)
    for arguments in (
        (outputs, "label"),
        (tmp_path / "outputs.csv", "label"),
        (outputs[["cat", "dog"]].values, [0, 0, 1, 1]),
    ):
        scores = propter.calibration(*arguments)
        assert (scores["accuracy"], scores["brier"]) == approx((0.75, 0.21))

    random = np.random.default_rng(0)
    trial = pd.DataFrame({"drug": random.random(4000) < 0.5, "responds": random.random(4000), "note": "text"})
    trial["well"] = (trial.drug & (random.random(4000) < trial.responds)) | (random.random(4000) < 0.2)
    effects = propter.estimate(
        trial, "drug", "well", propensity=0.5, program=treatment, query="recovers", force="treated"
    )
    assert effects["plug_in"]["ate"]["estimate"] == approx(0.8 * trial.responds.mean())
    assert effects["aipw"]["ate"]["estimate"] == approx(0.4, abs=0.05)
