import pytest
from pytest import approx

import propter

LOTTERY = """
vocabulary V {
    type Person := {ann, bob, cyd}
    plays, wins: Person -> Bool
}
theory T:V {
    causal { Select p in Person [plays(p)] by 1: wins(p). }
}
"""
PERMITS = """
vocabulary V { type Permit  issued: Permit -> Bool  never: () -> Bool }
theory T:V { causal { New c in Permit: issued(c). never() <- never(). } }
structure S:V { Permit := {}. }
"""


def lottery(structure="plays := {ann, bob}."):
    return propter.parse(f"{LOTTERY} structure S:V {{ {structure} }}")


def test_models_read_back():
    found = lottery().expand(limit=0)
    assert found and found["exhausted"]
    assert sorted(model["wins"] for model in found["models"]) == [[["ann"]], [["bob"]]]
    assert propter.parse(LOTTERY + str(found["models"][0])).check()
    wrong = lottery("plays := {ann}. wins := {bob}.").check()
    assert not wrong and wrong["reason"]


def test_options_of_expand(tmp_path):
    assert lottery("").expand(maximize="#{p in Person: plays(p)}")["optimum"] == 3
    assert lottery("plays := {}.").expand(explain=True)["conflict"]
    assert "wins(ann)" in [step["atom"] for step in lottery("plays := {ann}.").expand(trace=True)["models"][0].trace]
    (tmp_path / "plays.csv").write_text("person\ncyd\n")
    assert propter.parse(LOTTERY, data={"plays": tmp_path / "plays.csv"}).expand(show="wins")["models"] == [
        {"wins": [["cyd"]]}
    ]


def test_propagate_and_query():
    assert lottery("plays := {ann}.").propagate()["consequences"]["certain"]["wins"] == [["ann"]]
    theory = propter.parse(PERMITS)
    assert theory.query("?c in Permit: issued(c)")["models"][0]["issued"] == [["Permit_1"]]
    assert theory.query("never()") == {"result": "false"}
    with pytest.raises(propter.LimitError):
        bool(theory.expand(new=0))


@pytest.mark.parametrize("form", ["nestnf", "deff", "foid"])
def test_normal_forms_keep_the_models(form):
    assert len(propter.parse(lottery().transform(form)).expand(limit=None, show="wins")["models"]) == 2


def test_probabilities_of_a_theory():
    conditions = {"evidence": "wins(ann)", "intervene": "plays(cyd)"}
    assert lottery().prob("wins(ann)", **conditions) == {"wins(ann)": approx(2 / 3)}
    model = lottery().compile("wins(ann)", forcible="plays(cyd)")
    assert model.evaluate(intervene={"plays(cyd)": [True, None]})[:, 0] == approx([1 / 3, 1 / 2])


def test_a_question_of_the_other_language(treatment):
    with pytest.raises(propter.UsageError):
        treatment.expand()
