"""Small runs of the two experiments, and AIPW on the NSW data."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import propter

ROOT = Path(__file__).resolve().parents[2]
# The National Supported Work trial (LaLonde, 1986; Dehejia and Wahba, 1999), from Debian's r-cran-matching.
NSW = Path("/usr/lib/R/site-library/Matching/data/lalonde.rda")


def run_small(name, folder, *arguments):
    command = [sys.executable, "-m", f"examples.{name}", "--small", "--output", folder, *arguments]
    subprocess.run(command, cwd=ROOT, check=True, timeout=300)
    assert (folder / f"{name}.png").stat().st_size > 0
    return json.loads((folder / "results.json").read_text())


def test_mpi3d_agrees_with_the_twin(tmp_path):
    results = run_small("mpi3d", tmp_path)
    assert "synthetic" in results["pictures"]
    assert results["agreeing_with_twin"] == results["calls"] == 20 * 6 * 4
    assert results["largest_gap_to_compiled"] < 1e-12
    assert results["rmse"]["rolls(img)"] < 1e-15 < results["rmse"]["can_stack(img)"]
    assert all(rules["single_world"] < rules["before"] < rules["twin"] for rules in results["rules"].values())


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_the_mpi3d_reader_finds_each_pictures_labels(tmp_path, monkeypatch, save):
    monkeypatch.syspath_prepend(ROOT)
    from examples.mpi3d.pictures import read_mpi3d

    factors = np.indices((6, 6, 2, 3, 3, 2, 2)).reshape(7, -1)
    images = np.zeros((factors.shape[1], 64, 64, 3), np.uint8)
    images[:, 63, 63] = factors[:3].T
    save(tmp_path / "mpi3d.npz", images=images)
    pictures = read_mpi3d(tmp_path / "mpi3d.npz", 200, np.random.default_rng(0))
    labels = np.stack([pictures.labels[name] for name in ("colour", "shape", "size")], axis=1)
    assert (pictures.pixels[:, 63, 63] == labels).all() and len(np.unique(labels, axis=0)) > 50
    save(tmp_path / "other.npz", images=images[1:])
    with pytest.raises(ValueError, match="not MPI3D's layout"):
        read_mpi3d(tmp_path / "other.npz", 200, np.random.default_rng(0))


@pytest.mark.skipif(not shutil.which("sumo"), reason="needs SUMO")
def test_sumo_noise_biases_the_plug_in_and_not_aipw(tmp_path):
    clean, *_, noisy = run_small("sumo", tmp_path)["levels"]
    assert noisy["ece"]["mean"] > clean["ece"]["mean"]
    assert abs(noisy["aipw"]["mean"]) < 2 * noisy["aipw"]["margin"] < abs(noisy["plug_in"]["mean"])


@pytest.fixture(scope="module")
def nsw():
    if not NSW.exists():
        pytest.skip("needs Debian's r-cran-matching")
    return pytest.importorskip("rdata").read_rda(NSW, default_encoding="ascii")["lalonde"].astype(float)


def test_nsw_gives_the_textbook_figures(nsw):
    covariates = nsw.columns.drop(["treat", "re78"])
    difference = propter.estimate(nsw, "treat", "re78", propensity=185 / 445, folds=1)["aipw"]["ate"]
    assert difference["estimate"] == pytest.approx(1794.34, abs=0.005)
    adjusted = propter.estimate(nsw, "treat", "re78", propensity=185 / 445, covariates=covariates, folds=1)
    assert adjusted["aipw"]["ate"]["estimate"] == pytest.approx(1583.47, abs=0.005)
    assert adjusted["aipw"]["ate"]["standard_error"] == pytest.approx(652.66, abs=0.005)


def test_nsw_agrees_with_doubleml_on_the_same_folds(nsw):
    doubleml = pytest.importorskip("doubleml")
    from sklearn.linear_model import LinearRegression, LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    covariates = list(nsw.columns.drop(["treat", "re78"]))
    fold = np.random.default_rng(0).permutation(len(nsw)) % 5
    logistic = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12)
    learners = (make_pipeline(StandardScaler(), learner) for learner in (LinearRegression(), logistic))
    peer = doubleml.DoubleMLIRM(doubleml.DoubleMLData(nsw, "re78", "treat", covariates), *learners)
    peer.set_sample_splitting([(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(5)])
    peer.fit()
    ours = propter.estimate(nsw.assign(fold=fold), "treat", "re78", covariates=covariates, folds="fold")["aipw"]["ate"]
    assert ours["estimate"] == pytest.approx(peer.coef[0], rel=1e-6)
    # DoubleML divides the variance by n, and Propter by n - 1.
    assert ours["standard_error"] * np.sqrt(444 / 445) == pytest.approx(peer.se[0], rel=1e-6)
