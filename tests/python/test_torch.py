import copy
import re
import subprocess
import sys

import numpy as np
import pytest
import torch
from conftest import EXAMPLES, TREATMENT
from pytest import approx
from torch import nn

import propter

CLINIC = "nn(scan, [X]) :: responds(X). t(0.5)::hardy. 0.5::treated. well(X) :- treated, responds(X). well(_) :- hardy."


def doubles(values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


@pytest.mark.parametrize("log", [False, True])
def test_gradients_at_zero_and_one(log):
    networks = {"shape_net": lambda x: x[:, :6], "size_net": lambda x: x[:, 6:8], "colour_net": lambda x: x[:, 8:]}
    layer = propter.torch.Layer(
        propter.load(EXAMPLES / "scene.pl"), ["stable(img)", "falls(img)"], log=log, networks=networks
    )
    outputs = doubles([[0, 0.3, 0.2, 0, 0, 0.5, 0, 1, 0.1, 0.1, 0.4, 0.1, 0.3, 0]] * 3)
    rows = {"evidence": {"falls(img)": [True, None, False]}, "intervene": {"shape(img,_)": ["cone", None, "cylinder"]}}
    assert torch.autograd.gradcheck(
        lambda x, p: layer({"img": x}, probabilities={"grips(img)": p}, **rows), (outputs, doubles([0, 1, 0.5]))
    )


def test_gradients_with_rare_evidence():
    text = """
        0.3::c.
        0.01::f(I) :- between(1,300,I), c.
        0.0101::f(I) :- between(1,300,I), \\+c.
        evidence(f(I)) :- between(1,300,I).
        0.2::d.
        q :- c, d.
    """
    model = propter.parse(text).compile("q")
    assert model.prob().evidence_probability == 0
    table = doubles(model.probabilities[None])
    assert torch.autograd.gradcheck(lambda t: propter.torch.evaluate(model, t), table, eps=1e-8)


def test_each_row_has_its_own_question():
    layer = propter.torch.Layer(propter.parse(TREATMENT))
    found = layer(
        query=["recovers", "hardy", "recovers", "recovers"],
        evidence={"recovers": [True, True, None, False], "treated": np.array([1, np.nan, np.nan, 0])},
        intervene={"treated": [False, None, None, True]},
    )
    assert found.tolist() == approx([0.2 / 0.52, 0.2 / 0.36, 0.36, 0.4])
    with pytest.raises(propter.InputError, match="row 2: the evidence is impossible"):
        layer(query=["hardy", "treated", "treated"], evidence={"hardy": True, "recovers": [True, True, False]})
    with pytest.raises(propter.InputError, match="row 1: hardy is 3"):
        layer(query=["recovers", "hardy"], probabilities={"hardy": torch.tensor([0.5, 3])})


def test_circuits_are_cached_and_the_network_runs_once_a_batch():
    batches, figures = [], {}

    def network(logits):
        batches.append(len(logits))
        return logits.softmax(1)

    program = propter.load(EXAMPLES / "mnist" / "addition.pl").bind("digit_net", network)
    layer = propter.torch.Layer(program, "addition(a,b,_)", stats=figures)
    inputs = {"a": torch.randn(5, 10), "b": torch.randn(5, 10)}
    every_sum = layer(inputs)
    sums = [3, 18, 3, 0, 9]
    queries = [f"addition(a,b,{total})" for total in sums]
    own = layer(inputs, queries)
    assert own.dtype == torch.float32 and batches == [10, 10]
    for row, total in enumerate(sums):
        expected = np.convolve(inputs["a"][row].softmax(0), inputs["b"][row].softmax(0))[total]
        assert (own[row].item(), every_sum[row, layer.queries.index(queries[row])].item()) == approx(
            (expected, expected), rel=1e-5
        )
    figures.clear()
    layer(inputs, queries[::-1])
    assert not figures


def test_gradients_reach_embeddings_and_sources():
    text = """
        nn(encoder,[X],E) :: encode(X,E).
        nn(same,[A,B]) :: close(A,B).
        similar(X,Y) :- encode(X,A), encode(Y,B), close(A,B).
    """

    def similar(rows, source):
        program = propter.parse(text).bind("encoder", torch.sin).bind("same", lambda a, b: (a * b).sum(1), logits=True)
        layer = propter.torch.Layer(program.bind_input("known", source))
        return layer({"x": rows}, [f"similar(x,tensor(known({index})))" for index in (1, 0, 1)])

    rows, source = (torch.randn(n, 2, dtype=torch.float64, requires_grad=True) for n in (3, 2))
    torch.testing.assert_close(similar(rows, source), (rows.sin() * source[[1, 0, 1]].sin()).sum(1).sigmoid())
    assert torch.autograd.gradcheck(similar, (rows, source))


def test_training_on_counterfactual_labels():
    """Synthetic patients; a label says what would have happened under the other treatment."""
    torch.manual_seed(0)
    scans = torch.randn(6000, 1)
    responds, hardy, treated = torch.rand(3, 6000) < torch.stack(
        [(2 * scans[:, 0] - 1).sigmoid(), *torch.tensor([[0.2], [0.5]]).expand(2, 6000)]
    )
    well, well_otherwise = (hardy | (responds & dose) for dose in (treated, ~treated))
    network = nn.Linear(1, 1)
    layer = propter.torch.Layer(propter.parse(CLINIC).bind("scan", network, logits=True), "well(x)")
    optimiser = torch.optim.Adam(layer.parameters(), 0.1)
    for _ in range(150):
        found = layer({"x": scans}, evidence={"treated": treated, "well(x)": well}, intervene={"treated": ~treated})
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy(found[:, 0], well_otherwise.float()).backward()
        optimiser.step()
    assert layer.learnt() == [{"hardy": approx(0.2, abs=0.03)}]
    assert (network.weight.item(), network.bias.item()) == approx((2, -1), abs=0.3)

    twin = copy.deepcopy(layer)
    nn.init.zeros_(twin.networks["scan"].weight)
    assert not torch.equal(twin({"x": scans}), layer({"x": scans}))
    twin.load_state_dict(layer.state_dict())
    assert torch.equal(twin({"x": scans}), layer({"x": scans}))


def test_learnt_disjunctions_are_shared_and_keep_their_fixed_heads():
    program = propter.parse(
        "t(_)::c(X,a); t(_)::c(X,b); 0.2::c(X,z) :- member(X,[1,2]). "
        "t(0.1)::d; t(0.3)::e. "
        ":- use_module(library(lists)). "
    )
    layer = propter.torch.Layer(program, log=True)
    assert layer.learnt()[1] == approx({"d": 0.1, "e": 0.3})
    optimiser = torch.optim.Adam(layer.parameters(), 0.1)
    for _ in range(200):
        optimiser.zero_grad()
        (-layer(query=["c(1,a)", "c(2,a)", "c(2,a)", "c(1,b)"]).sum()).backward()
        optimiser.step()
    assert list(layer.learnt()[0].values()) == approx([0.6, 0.2, 0.2], abs=1e-3)
    assert propter.parse(layer.learnt_program()).prob(["c(2,a)", "e"]) == approx({"c(2,a)": 0.6, "e": 0.3}, abs=1e-3)


def test_a_temperature_keeps_gradients_finite_where_a_softmax_underflows():
    program = propter.parse("nn(type, [X], S, [a,b,c]) :: s(X,S).").bind("type", nn.Softmax(1), temperature=2.0)
    logits = torch.tensor([[-120.0, 0, 0]], requires_grad=True)
    propter.torch.Layer(program, "s(x,b)")({"x": logits}).sum().backward()
    assert logits.grad[0].tolist() == approx([0, 0.125, -0.125])


def test_sums_of_100_digits_are_exact():
    random = np.random.default_rng(0)
    chances = random.dirichlet(np.ones(10), (2, 100))
    total = [1, *random.integers(10, size=100).tolist()]
    carry = np.array([1.0, 0.0])
    for place in reversed(range(100)):
        sums = np.convolve(np.convolve(*chances[:, place]), carry)
        carry = sums[[total[place + 1], total[place + 1] + 10]]

    numbers = [",".join(f"{name}{place}" for place in range(100)) for name in "ab"]
    inputs = {f"{name}{place}": doubles(chances[n, place, None]) for n, name in enumerate("ab") for place in range(100)}
    layer = propter.torch.Layer(
        propter.load(EXAMPLES / "mnist" / "addition.pl"), networks={"digit_net": nn.Identity()}, log=True
    )
    assert layer(inputs, f"long_addition([{numbers[0]}],[{numbers[1]}],{total})").item() == approx(
        np.log(carry[1]), abs=1e-10
    )


def test_digits_are_learnt_from_sums_alone():
    output = subprocess.check_output([sys.executable, EXAMPLES / "mnist" / "train.py"], text=True)
    assert float(re.search(r"accuracy: (\S+)", output)[1]) >= 0.93


def test_a_network_weighs_the_choice_of_a_theory():
    theory = propter.parse("""
        vocabulary V {
            type Picture := {img}
            type Shape := {cube, ball}
            chance: Picture * Shape -> Real
            is_a: Shape -> Bool
            rolls: () -> Bool
        }
        theory T:V { causal { Select s in Shape by chance(img, s): is_a(s). 0.8:: rolls() <- is_a(ball). } }
    """)
    layer = propter.torch.Layer(theory, "rolls()", networks={"chance": nn.Identity()})
    outputs = doubles([[0.25, 0.75], [1, 0]])
    assert layer({"img": outputs})[:, 0].tolist() == approx([0.6, 0])
    assert torch.autograd.gradcheck(lambda x: layer({"img": x}), outputs)


def test_a_learnt_probability_per_instance():
    program = propter.parse("t(0.5,X)::likes(X) :- person(X). person(ann). person(bob).")
    layer = propter.torch.Layer(program, "likes(_)")
    layer(query=["likes(ann)"]).sum().backward()
    assert sorted(parameter.grad.item() for parameter in layer.parameters()) == approx([0, 0.25])
    with pytest.raises(propter.UsageError, match="no parameter"):
        propter.torch.Layer(program, "likes(ann)")(query="likes(bob)")


def test_forcing_adds_no_column_to_the_layers_queries():
    layer = propter.torch.Layer(propter.parse("0.3::p(b). 0.5::r. q(X) :- p(X), r."), "q(_)")
    chances = doubles([0.5, 0.2])

    def ask(r):
        return layer(intervene={"p(a)": [True, None]}, probabilities={"r": r})

    assert layer.queries == ["q(b)"] and ask(chances).flatten().tolist() == approx([0.15, 0.06])
    assert torch.autograd.gradcheck(ask, chances)
