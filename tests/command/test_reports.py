"""--html as a browser shows it, and the DOT graph as Graphviz reads it."""

import json
import shutil
import subprocess
import unittest
from html.parser import HTMLParser

from program import SECONDS, propter
from test_command import Scratch

WHAT_IF = ["examples/treatment.pl", "-e", "treated", "-e", "recovers", "-i", "treated=false", "-q", "recovers"]
HOSTILE = """'</script></svg><img src="//x" onerror=f()> &amp; \\\\N'"""
TRIAL = ["examples/data/trial.csv", "--treatment", "hov", "--outcome", "delayed", "--covariates", "flow,weather"]
COMMANDS = {
    "prob": (["prob", *WHAT_IF], ["0.3846", "observed true, forced false", "asked, observed true, split"]),
    "samples": (["prob", *WHAT_IF, "--samples", "1000"], ["95% interval", "1000 samples"]),
    "sensitivity": (["sensitivity", *WHAT_IF], ["derivative", "responds", "Causal graph"]),
    "why": (["why", "examples/treatment.pl", "-q", "recovers"], ["necessity", "hardy", "Causal graph"]),
    "calibration": (["calibration", "examples/data/shapes.csv", "--label", "shape"], ["Reliability", "confidence"]),
    "estimate": (["estimate", *TRIAL], ["AIPW", "Overlap"]),
}
CHROMIUM = shutil.which("chromium")


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data + "\n"


class Reports(Scratch):
    def report(self, *arguments, text=""):
        run = propter(*arguments, "--html", self.folder / "report.html", text=text)
        self.assertEqual(run.returncode, 0, run.stderr)
        return (self.folder / "report.html").read_text(encoding="utf-8")

    def assert_self_contained(self, page, phrases):
        self.assertIn("svg", page.tags)
        self.assertFalse(page.tags & {"script", "link", "img", "iframe"})
        self.assertFalse(page.attributes & {"src", "href", "onerror"})
        self.assertNotRegex(page.text, r"\bnan\b")
        for phrase in phrases:
            self.assertIn(phrase, page.text)

    def test_each_command_has_its_pictures(self):
        for name, (arguments, phrases) in COMMANDS.items():
            with self.subTest(name):
                self.assert_self_contained(Page(self.report(*arguments)), phrases)

    def test_a_large_graph_is_grouped_by_predicate(self):
        chain = "at(0). 0.9::at(N) :- between(1, 500, N), M is N - 1, at(M). query(at(500))."
        self.assert_self_contained(Page(self.report(text=chain)), ["at/1", "grouped by predicate"])

    @unittest.skipUnless(CHROMIUM, "needs Chromium")
    def test_names_stay_text_in_a_browser(self):
        program = f"0.5::{HOSTILE}. a :- {HOSTILE}. query(a)."
        (name,) = json.loads(propter("sensitivity", "--json", text=program).stdout)["gradients"]["a"]
        self.report("sensitivity", text=program)
        browser = [CHROMIUM, "--headless", "--no-sandbox", "--disable-background-networking"]
        browser += [f"--user-data-dir={self.folder / 'profile'}", "--dump-dom", (self.folder / "report.html").as_uri()]
        shown = subprocess.run(browser, capture_output=True, encoding="utf-8", timeout=SECONDS, check=True).stdout
        self.assert_self_contained(Page(shown), [name, "Causal graph"])


@unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
class Graph(unittest.TestCase):
    def drawn(self, *arguments, text=""):
        """Each node's lines by its name, and the edges with their style and head."""
        source = propter("ground", "--format", "dot", *arguments, text=text).stdout
        graph = json.loads(subprocess.check_output(["dot", "-Tjson"], input=source, encoding="utf-8"))
        lines = [[step["text"] for step in node["_ldraw_"] if "text" in step] for node in graph["objects"]]
        edges = {(lines[e["tail"]][0], lines[e["head"]][0], e["style"], e["arrowhead"]) for e in graph["edges"]}
        return {name: rest for name, *rest in lines}, edges

    def test_marks_and_edges(self):
        text = "0.3::a. b :- \\+a. 0.5::c :- b. d :- c."
        nodes, edges = self.drawn("-e", "c", "-i", "b=true", "-q", "d", text=text)
        expected = {"a": ["0.3"], "b": ["forced true, split"], "c": ["0.5", "observed true, split"], "d": ["asked"]}
        self.assertEqual(nodes, expected)
        self.assertEqual(
            edges, {("a", "b", "dashed", "tee"), ("b", "c", "solid", "normal"), ("c", "d", "solid", "normal")}
        )

    def test_names_stay_text(self):
        program = f"0.5::{HOSTILE}. a :- {HOSTILE}. query(a). query({HOSTILE})."
        names = json.loads(propter("--json", text=program).stdout)["probabilities"]
        self.assertEqual(set(self.drawn(text=program)[0]), set(names))
