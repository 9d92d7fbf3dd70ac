import io
import pickle
import struct
import zlib

import numpy as np
import pandas as pd
import pytest
from conftest import EXAMPLES, ROOT, answers, run
from pytest import approx

import propter

UNTREATED = {"evidence": {"treated": True, "recovers": True}, "intervene": {"treated": False}}


def random_program(random):
    """Returns the program as a function of its weights, its choices by clause, and its atoms."""
    clauses = [[f"c{i}_{j}" for j in range(random.integers(1, 4))] for i in range(4)]
    atoms = [head for heads in clauses for head in heads]
    rules = []
    for level in range(5):
        for _ in range(2):
            body = [("\\+" if random.random() < 0.3 else "") + atom for atom in random.choice(atoms, 2)]
            rules.append(f"d{level} :- {', '.join(body)}.")
        atoms.append(f"d{level}")

    def text(weights):
        return "".join("; ".join(f"{weights[h]:.17f}::{h}" for h in heads) + ". " for heads in clauses) + " ".join(
            rules
        )

    return text, clauses, atoms


def random_weights(random, clauses):
    return {h: p for heads in clauses for h, p in zip(heads, random.dirichlet(np.ones(len(heads) + 1)), strict=False)}


@pytest.mark.parametrize("seed", range(40))
def test_each_row_is_answered_as_its_own_program_is(seed):
    random = np.random.default_rng(seed)
    text, clauses, atoms = random_program(random)
    observable, forcible = (random.choice(atoms, 2, replace=False).tolist() for _ in range(2))
    # Compiled at 0 and 1, where a simplification by value would show.
    extremes = {
        head: float(index == 0 and random.random() < 0.5) for heads in clauses for index, head in enumerate(heads)
    }
    model = propter.parse(text(extremes)).compile(["d4", "d3"], observable=observable, forcible=forcible)
    rows = [random_weights(random, clauses) for _ in range(19)]
    table = np.array([[row[choice] for choice in model.choices] for row in rows])
    evidence, intervene = (
        {a: random.choice([True, False, None], len(rows)) for a in part} for part in (observable, forcible)
    )
    found = model.evaluate(table, evidence=evidence, intervene=intervene)
    for index, row in enumerate(rows):
        own = [{atom: values[index] for atom, values in part.items()} for part in (evidence, intervene)]
        try:
            expected = propter.parse(text(row)).prob(["d4", "d3"], evidence=own[0], intervene=own[1], method="twin")
            assert found[index] == approx([expected["d4"], expected["d3"]], abs=1e-12)
        except propter.InputError as error:
            assert error.kind == "InconsistentEvidenceError" and np.isnan(found[index]).all()

    gradients = model.gradients(table, evidence=evidence, intervene=intervene)
    for column, step in enumerate(np.eye(len(model.choices)) * 1e-7):
        up, down = (model.evaluate(table + s, evidence=evidence, intervene=intervene) for s in (step, -step))
        assert gradients[:, :, column] == approx((up - down) / 2e-7, abs=1e-5, rel=1e-4, nan_ok=True)
    upstream = random.normal(size=found.shape)
    product = model.backward(table, upstream, evidence=evidence, intervene=intervene)
    assert product == approx(np.einsum("rq,rqc->rc", upstream, gradients), nan_ok=True)


def test_many_valued_gradients_are_centred_and_removed_choices_have_none(scene):
    model = scene.compile("can_stack(img)", intervene={"size(img,_)": "large"})
    gradient = pd.Series(model.gradients(model.probabilities)[0], model.choices)
    shape = gradient.index.str.startswith("shape")
    assert gradient[shape] @ model.probabilities[shape] == approx(0, abs=1e-15) and gradient["shape(img,cube)"] > 0
    assert not gradient[gradient.index.str.startswith("size")].any()


def test_shapes_and_layouts(treatment):
    model = treatment.compile("recovers", **UNTREATED)
    row = model.probabilities
    assert model.evaluate(row) == approx([0.2 / 0.52]) and model.evaluate() == approx([0.2 / 0.52])
    for table in ([row.tolist()] * 3, np.tile(row, (3, 1)).astype("f4"), np.asfortranarray(np.tile(row, (3, 1)))):
        assert model.evaluate(table) == approx(np.full((3, 1), 0.2 / 0.52))
    assert model.evaluate(np.empty((0, 3))).shape == (0, 1)
    assert model.evaluate({"hardy": [0.2, 1]}, log=True)[:, 0] == approx(np.log([0.2 / 0.52, 1]))


def test_frames_are_read_as_the_command_reads_a_file(treatment, tmp_path):
    frame = pd.read_csv(EXAMPLES / "patients.csv", index_col="patient")
    model = treatment.compile("recovers", observable=["treated", "recovers"], forcible="treated")
    found = model.evaluate(frame)
    assert found.recovers.tolist() == approx([0.2 / 0.52, 0.2 / 0.92, 0.4, 0.36])
    assert treatment.batch(EXAMPLES / "patients.csv", tmp_path / "out.csv", "recovers")["rows"] == 4
    pd.testing.assert_frame_equal(found, pd.read_csv(tmp_path / "out.csv", index_col="patient"))
    pd.testing.assert_frame_equal(found, model.evaluate(frame.convert_dtypes()), check_index_type=False)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (np.ones((2, 2)), "has 3 choices"),
        ({"hardy": [0.5, -0.1]}, "row 1: hardy is -0.1"),
        ({"hardy": [np.nan]}, "hardy is nan"),
        ({"hardy": [1.01]}, "not a probability"),
        ({"hardly": [0.5]}, "no choice hardly"),
        ({"evidence:hardy": [True]}, "not compiled for observing hardy"),
        ({"intervene:treated": ["maybe"]}, "maybe is not a value"),
    ],
)
def test_bad_tables(treatment, table, cause):
    with pytest.raises(propter.InputError, match=cause):
        treatment.compile("recovers", forcible="treated").evaluate(table)


def test_evidence_far_below_the_smallest_double():
    text = """
        0.25::c.
        0.01::f(I) :- between(1,900,I), c.
        0.01::f(I) :- between(1,900,I), \\+c.
        evidence(f(I)) :- between(1,900,I).
    """
    model = propter.parse(text).compile("c")
    found = model.evaluate(pd.DataFrame({"c": np.linspace(0.1, 0.9, 9)}), log=True)
    assert np.exp(found.c.values) == approx(np.linspace(0.1, 0.9, 9))
    assert found.log_evidence_probability.values == approx(900 * np.log(0.01))


def test_models_pass_between_python_and_the_command(scene, tmp_path):
    model = scene.compile("falls(img)", evidence="falls(img)", forcible="shape(img,_)")
    model.save(tmp_path / "scene.model")
    tables = [f"--outputs={name}_net={EXAMPLES}/scene-{name}.csv" for name in ("shape", "size", "colour")]
    assert answers(tmp_path / "scene.model", "-i", "shape(img,_)=cube", *tables) == {"falls(img)": approx(0.2757495957)}
    assert "is not bound" in run(tmp_path / "scene.model", status=1).stderr
    run(
        "compile",
        EXAMPLES / "scene.pl",
        "-q",
        "falls(img)",
        "-e",
        "falls(img)",
        "-i",
        "shape(img,_)=*",
        *tables,
        "-o",
        tmp_path / "each.model",
    )
    each = pickle.loads(pickle.dumps(propter.load_model(tmp_path / "each.model")))
    assert each.prob()["cube"]["falls(img)"] == approx(0.2757495957)
    assert each.evaluate(intervene={"shape(img,_)": ["cube", "cube"]}) == approx(0.2757495957)


def test_a_stored_model_of_each_format_version_still_opens():
    files = sorted((ROOT / "tests" / "models").glob("version-*.model"))
    (newest,) = struct.unpack_from("<I", propter.parse("a.").compile("a").__reduce__()[1][0], 8)
    assert [file.stem for file in files] == [f"version-{version}" for version in range(1, newest + 1)]
    for file in files:
        answer = propter.load_model(file).prob(evidence="falls(img)", intervene={"shape(img,_)": "cube"})
        assert answer == approx({"falls(img)": 0.2757495957, "can_stack(img)": 0.5270402023})


def test_damaged_and_newer_files(treatment, tmp_path):
    path = tmp_path / "a.model"
    treatment.compile("recovers", forcible="treated").save(path)
    whole = path.read_bytes()

    def refusal(data):
        path.write_bytes(data)
        with pytest.raises(propter.InputError) as caught:
            propter.load_model(path)
        return caught.value.message

    for at in range(12, len(whole)):
        assert "damaged" in refusal(whole[:at])
        assert "damaged" in refusal(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
    assert "newer" in refusal(whole[:8] + struct.pack("<I", 99) + whole[12:])
    assert "not a compiled model" in refusal(b"0.5::a.")
    forged = whole[:16] + struct.pack("<I", 2**32 - 1) + whole[20:-4]
    assert "damaged" in refusal(forged + struct.pack("<I", zlib.crc32(forged)))


def batch(tmp_path, rows, *arguments, program="treatment.pl", status=0):
    (tmp_path / "rows.csv").write_text(rows)
    return run(EXAMPLES / program, "--batch", tmp_path / "rows.csv", *arguments, status=status)


def test_batch_keeps_the_order_and_counts_impossible_rows(tmp_path):
    chances = np.arange(60_000) % 1000 / 1000
    rows = "id,hardy,evidence:hardy\n" + "".join(f"{i},{p},{'yes' * (i % 2 == 0)}\n" for i, p in enumerate(chances))
    done = batch(tmp_path, rows, "-q", "recovers")
    found = pd.read_csv(io.StringIO(done.stdout))
    expected = np.where(found.id % 2 == 0, np.where(chances == 0, np.nan, 1), 0.2 + 0.8 * chances)
    assert found.id.tolist() == list(range(60_000))
    np.testing.assert_allclose(found.recovers, expected)
    assert "impossible in 60 of 60000 rows" in done.stderr


def test_batch_sweeps_and_calibrates(tmp_path):
    rows = "Size(img, small);Size(img, large);sise(img,x)\n0;1,0986122886681098;kept\n"
    colours = f"--outputs=colour_net={EXAMPLES}/scene-colour.csv"
    done = batch(
        tmp_path,
        rows,
        "-q",
        "risky_on_shelf(img)",
        "-i",
        "shape(img,_)=*",
        "--logits",
        "size_net",
        colours,
        program="scene.pl",
    )
    found = pd.read_csv(io.StringIO(done.stdout), index_col="intervene:shape(img,_)")
    assert found["risky_on_shelf(img)"]["pyramid"] == approx(0.75) and len(found) == 6
    assert "sise(img,x)" in done.stderr


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('"size(img,small)","size(img,large)"\n0.5,0.5\n2,-3\n', "row 3: network size_net on input img"),
        ('"size(img,small)"\n0.5\n', "no column is headed size(img,large)"),
        ('"size(img,small)","size(img,large)"\n0.5,\n', "row 2, column size(img,large)"),
        ('"size(img,small)","size(img,large)","intervene:size(img,_)"\n1,0,huge\n', "huge is not a value"),
    ],
)
def test_a_bad_batch_names_the_cause_and_leaves_no_file(tmp_path, rows, cause):
    done = batch(tmp_path, rows, "-q", "size(img,large)", "-o", tmp_path / "out.csv", program="scene.pl", status=1)
    assert cause in done.stderr and [file.name for file in tmp_path.iterdir()] == ["rows.csv"]
