"""What all the benchmark suites share. A suite lists its cases, and `run_suite` does the rest."""

from bench.harness.cases import Case, Contender, WrongAnswer
from bench.harness.peers import PROPTER, Peer
from bench.harness.suite import argument_parser, run_suite

__all__ = ["PROPTER", "Case", "Contender", "Peer", "WrongAnswer", "argument_parser", "run_suite"]
