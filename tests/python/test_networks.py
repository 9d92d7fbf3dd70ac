import json

import numpy as np
import pytest
import torch
from conftest import EXAMPLES, answers, run
from PIL import Image
from pytest import approx
from torch import nn

import propter

PROGRAM = """
nn(shape_net, [X], S, [cube, sphere, cone]) :: shape(X, S).
0.3::tilted. 0.1::bumped.
falls(X) :- shape(X, sphere), tilted.
falls(X) :- \\+ shape(X, cube), bumped.
"""
QUESTION = {"evidence": "falls(img)", "intervene": {"bumped": False}}
OPTIONS = ["-q", "falls(img)", "-e", "falls(img)", "-i", "bumped=false"]

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def export(network, path, *examples, dynamic=True):
    names = [f"x{index}" for index in range(len(examples))]
    axes = {name: {0: "batch"} for name in names} if dynamic else None
    torch.onnx.export(network.eval(), examples, path, input_names=names, dynamic_axes=axes, dynamo=False)
    return path


def counterfactual(shape):
    sphere, cone = float(shape[1]), float(shape[2])
    return sphere * 0.3 / (sphere * 0.37 + cone * 0.1)


def as_tensor(picture):
    return torch.tensor(np.array(picture)).permute(2, 0, 1) / 255


class ChannelsLast(nn.Module):
    def forward(self, pictures):
        return pictures.permute(0, 3, 1, 2)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """A folder with a program, synthetic pictures, and a network trained to name a picture's strongest colour."""
    folder = tmp_path_factory.mktemp("studio")
    (folder / "shapes.pl").write_text(PROGRAM)
    torch.manual_seed(0)
    network = nn.Sequential(nn.Conv2d(3, 4, 3), nn.ReLU(), nn.Flatten(), nn.Linear(4 * 6 * 10, 3))
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(20):
        pictures = torch.rand(32, 3, 8, 12) * torch.rand(32, 3, 1, 1)
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(pictures), pictures.mean((2, 3)).argmax(1)).backward()
        optimiser.step()
    export(network, folder / "net.onnx", torch.zeros(1, 3, 8, 12))
    (folder / "photos").mkdir()
    random = np.random.default_rng(0)
    photos = [Image.fromarray(random.integers(256, size=(8, 12, 3), dtype=np.uint8)) for _ in range(11)]
    for index, photo in enumerate(photos):
        photo.save(folder / "photos" / f"{index}.png")
    return folder, network.requires_grad_(False), photos


def ask(folder, model, picture, *options):
    binding = [f"--network=shape_net={model}", f"--input=img={picture}", "--logits", "shape_net"]
    return answers(folder / "shapes.pl", *OPTIONS, *binding, *options)["falls(img)"]


def test_the_command_and_python_agree_on_a_trained_network(studio):
    folder, network, photos = studio
    expected = approx(counterfactual(network(as_tensor(photos[0])[None]).softmax(1)[0]), abs=1e-6)
    picture = folder / "photos" / "0.png"
    assert ask(folder, folder / "net.onnx", picture) == expected
    for bound in (network, folder / "net.onnx"):
        for value in (picture, str(picture), as_tensor(photos[0]), as_tensor(photos[0]).numpy()):
            program = propter.parse(PROGRAM).bind("shape_net", bound, logits=True).bind_input("img", value)
            assert program.prob("falls(img)", **QUESTION)["falls(img)"] == expected
    assert propter.parse(program.materialize("falls(img)")).prob("falls(img)", **QUESTION)["falls(img)"] == expected


def test_layouts_scaling_and_file_types(studio, tmp_path):
    folder, network, photos = studio
    picture, tensor = folder / "photos" / "0.png", as_tensor(photos[0])[None]
    expected = approx(counterfactual(network(tensor).softmax(1)[0]), abs=1e-6)
    last = export(
        nn.Sequential(ChannelsLast(), network), tmp_path / "last.onnx", torch.zeros(4, 8, 12, 3), dynamic=False
    )
    flat = export(nn.Sequential(nn.Unflatten(1, (3, 8, 12)), network), tmp_path / "flat.onnx", torch.zeros(1, 288))
    torch.onnx.export(network, (tensor,), tmp_path / "new.onnx", verbose=False)
    for model in (last, flat, tmp_path / "new.onnx"):
        assert ask(folder, model, picture) == expected
    photos[0].convert("RGBA").save(tmp_path / "alpha.PNG")
    np.save(tmp_path / "double.npy", np.asfortranarray(tensor[0].double().numpy()))
    np.save(tmp_path / "batch.npy", tensor.numpy())
    for name in ("alpha.PNG", "double.npy", "batch.npy"):
        assert ask(folder, folder / "net.onnx", tmp_path / name) == expected

    scaled = (tensor * 255 / 128 - torch.tensor([0.1, 0.5, 0.9]).view(3, 1, 1)) / 2
    for model in (folder / "net.onnx", last, flat):
        found = ask(
            folder,
            model,
            picture,
            "--scale=1/128",
            "--mean=shape_net=.1,.5,.9",
            "--deviation=2",
            "--temperature=shape_net=3",
        )
        assert found == approx(counterfactual((network(scaled) / 3).softmax(1)[0]), abs=1e-6)

    photos[0].resize((60, 40), Image.BICUBIC).save(tmp_path / "large.jpg", quality=95)
    shrunk = as_tensor(Image.open(tmp_path / "large.jpg").resize((12, 8), Image.BILINEAR))
    assert ask(folder, folder / "net.onnx", tmp_path / "large.jpg") == approx(
        counterfactual(network(shrunk[None]).softmax(1)[0]), abs=0.01
    )


def test_a_folder_gives_an_answer_per_picture_and_items_by_index(studio, tmp_path):
    folder, network, photos = studio
    stack = torch.stack([as_tensor(photo) for photo in photos])
    outputs = network(stack).softmax(1)
    common = [folder / "shapes.pl", f"--network=shape_net={folder}/net.onnx", "--logits=shape_net"]
    lines = [
        json.loads(line)
        for line in run(*common, *OPTIONS, f"--input=img={folder}/photos", "--json").stdout.splitlines()
    ]
    assert [line["file"] for line in lines] == [f"{folder}/photos/{index}.png" for index in range(11)]
    assert [line["probabilities"]["falls(img)"] for line in lines] == approx(
        list(map(counterfactual, outputs)), abs=1e-6
    )

    np.save(tmp_path / "train.npy", stack.numpy())
    query = "shape(tensor(train(10)),cone)"
    expected = {query: approx(float(outputs[10, 2]), abs=1e-6)}
    for source in (folder / "photos", tmp_path / "train.npy"):
        assert answers(*common, "-q", query, f"--input=train={source}") == expected
    for source in (folder / "photos", tmp_path / "train.npy", stack):
        for bound in (network, folder / "net.onnx"):
            assert (
                propter.parse(PROGRAM).bind("shape_net", bound, logits=True).bind_input("train", source).prob(query)
                == expected
            )


def test_materialize_without_a_question(scene, tmp_path):
    answer = propter.parse(scene.materialize()).prob("falls(img)", evidence="falls(img)", intervene="shape(img,_)=cube")
    assert answer["falls(img)"] == approx(0.2757495957)
    (tmp_path / "shapes.csv").write_text("input,cube,sphere,cone\nPhoto 1.png,0.2,0.5,0.3\n7,1,0,0\n")
    plain = propter.parse(propter.parse(PROGRAM).bind("shape_net", tmp_path / "shapes.csv").materialize())
    assert plain.prob("shape(_,cube)") == approx({"shape('Photo 1.png',cube)": 0.2, "shape(7,cube)": 1})
    with pytest.raises(propter.InputError, match="network shape_net"):
        propter.parse(PROGRAM).materialize()


class Same(nn.Module):
    def forward(self, first, second):
        return (-(first - second).square().sum(1, keepdim=True)).exp()


def test_embeddings_facts_and_several_inputs(tmp_path):
    text = """
        nn(encoder,[X],E) :: encode(X,E).
        nn(same,[A,B]) :: close(A,B).
        similar(X,Y) :- encode(X,A), encode(Y,B), close(A,B).
    """
    encoder = nn.Linear(2, 3).requires_grad_(False)
    expected = approx([float(Same()(*encoder(torch.tensor([[[0.5, 0.25]], [[1.0, 0.0]]]))))], abs=1e-6)
    files = (
        export(encoder, tmp_path / "e.onnx", torch.zeros(1, 2)),
        export(Same(), tmp_path / "s.onnx", torch.zeros(1, 3), torch.ones(1, 3)),
    )
    for first, second in ((encoder, Same()), files, (encoder, files[1])):
        program = propter.parse(text).bind("encoder", first).bind("same", second)
        assert list(program.prob("similar([0.5,0.25],[1.0,0.0])").values()) == expected


def test_a_network_runs_once_for_both_worlds_and_without_dropout():
    batches = []

    def network(terms):
        batches.append(terms)
        return [[0.2, 0.5, 0.3]] * len(terms)

    answer = (
        propter.parse(PROGRAM)
        .bind("shape_net", network)
        .prob(["falls(img)", "falls(other)"], method="twin", **QUESTION)
    )
    assert answer["falls(img)"] == approx(counterfactual([0.2, 0.5, 0.3])) and batches == [["img", "other"]]

    noisy = nn.Sequential(nn.Dropout(0.9), nn.Softmax(1))
    program = propter.parse(PROGRAM).bind("shape_net", noisy).bind_input("img", np.log([0.2, 0.5, 0.3]))
    assert program.prob("shape(img,cone)")["shape(img,cone)"] == approx(0.3) and noisy[0].training


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (lambda _: [[2.0, -3.0, 0.5]], "logits"),
        (lambda _: [[0.5, np.nan, 0.5]], "NaN"),
        (lambda _: [[0.25] * 4], "4 outputs"),
        (lambda _: [0.2, 0.5, 0.3], "not a row per input"),
        (None, "not bound"),
    ],
)
def test_bad_outputs_name_the_network_and_the_input(network, cause):
    program = propter.parse(PROGRAM)
    if network:
        program.bind("shape_net", network)
    for attempt in (
        lambda: program.prob("falls(img)"),
        program.compile("falls(img)").evaluate,
        propter.torch.Layer(program, "falls(img)"),
    ):
        with pytest.raises(propter.InputError, match=f"(?s)network shape_net on input img: .*{cause}"):
            attempt()


def test_the_command_refuses_bad_inputs(studio, tmp_path):
    folder, _, photos = studio
    photos[0].resize((300, 200)).save(tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:2000])
    (tmp_path / "cut.png").write_bytes((folder / "photos" / "0.png").read_bytes()[:100])
    (tmp_path / "text.png").write_text("no picture")
    np.save(tmp_path / "turned.npy", np.zeros((8, 12, 3)))
    common = [folder / "shapes.pl", "-q", "falls(img)", f"--network=shape_net={folder}/net.onnx"]
    causes = {
        "cut.jpg": "damaged",
        "cut.png": "damaged",
        "text.png": "not a PNG",
        "none.png": "No such file",
        "turned.npy": "[3, 8, 12]",
    }
    for name, cause in causes.items():
        message = run(*common, "--logits=shape_net", f"--input=img={tmp_path / name}", status=1).stderr
        assert "network shape_net on input img" in message and cause in message
    picture = f"--input=img={folder}/photos/0.png"
    assert "--logits shape_net" in run(*common, picture, status=1).stderr
    assert "--input img=" in run(*common, status=1).stderr
    assert (
        "no network shape_nett"
        in run(*common, picture, "--logits=shape_net", "--temperature=shape_nett=2", status=1).stderr
    )
    assert "as an ONNX model" in run(EXAMPLES / "scene.pl", f"--network=shape_net={tmp_path}/text.png", status=1).stderr
