"""A pytest plugin that adds to the JUnit XML what reqmatrix needs and pytest leaves out.

PYTEST_DONT_REWRITE
"""

import json
import os
import re
import shutil
from xml.etree import ElementTree

import pytest

HERE = os.path.dirname(os.path.abspath(__file__))
NO_TESTS_COLLECTED = 5


def pytest_load_initial_conftests(early_config, args):
    """Lifts the `-m` and `-k` of `addopts`, since each test was asked for by name.

    The last such option wins. `PYTEST_ADDOPTS` and the command line follow `addopts`, so
    their filters still apply.
    """
    addopts = list(early_config.getini("addopts"))
    if addopts and args[: len(addopts)] == addopts:
        args[: len(addopts)] = addopts + ["-m", "", "-k", ""]


def pytest_configure(config):
    config.pluginmanager.register(Reporter(config))
    wanted = os.environ.get("REQMATRIX_PYTEST_IDS")
    if wanted:
        config.pluginmanager.register(Selector(json.loads(wanted)), "reqmatrix-selector")


def pytest_sessionstart(session):
    """A floor on coverage is for the whole suite, unless the command itself sets it."""
    coverage = session.config.pluginmanager.get_plugin("_cov")
    arguments = session.config.invocation_params.args
    if coverage and not any(str(word).startswith("--cov-fail-under") for word in arguments):
        coverage.options.cov_fail_under = 0


def junit_names(node_id):
    """The parts of a node id, as the JUnit XML has them."""
    path, _, rest = node_id.partition("::")
    names, bracket, case = rest.partition("[")
    parts = [re.sub(r"\.py$", "", path).replace("/", ".")] + (names.split("::") if names else [])
    parts[-1] += bracket + case
    return parts


class Selector:
    """Picks tests out of a folder, since pytest takes no argument whose path has a bracket."""

    def __init__(self, ids):
        pairs = (node_id.split("::", 1) for node_id in ids)
        self.wanted = {(os.path.abspath(path), name) for path, name in pairs}
        self.files = {path for path, _ in self.wanted}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path):
        prefix = str(collection_path) + os.sep
        return not any((path + os.sep).startswith(prefix) for path in self.files)

    def wants(self, item):
        name = item.nodeid.partition("::")[2]
        parts = name.partition("[")[0].split("::")
        around = ["::".join(parts[: end + 1]) for end in range(len(parts))]
        return any((str(item.path), each) in self.wanted for each in [name] + around)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = filter(self.wants, items)


class Reporter:
    def __init__(self, config):
        self.config = config
        self.items = []
        self.collected = set()
        self.finished = set()
        self.broken_scopes = []

    def pytest_itemcollected(self, item):
        selector = self.config.pluginmanager.get_plugin("reqmatrix-selector")
        if selector is None or selector.wants(item):
            self.items.append(item)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.finished.add(report.nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef, request):
        """pytest blames the failed teardown of a shared fixture on the last test alone."""
        if isinstance(request.node, pytest.Item):
            return

        def watch(finalizer):
            try:
                finalizer()
            except (Exception, pytest.fail.Exception):
                self.broken_scopes.append(request.node.nodeid)
                raise

        def add_watched(finalizer):
            type(fixturedef).addfinalizer(fixturedef, lambda: watch(finalizer))

        fixturedef.addfinalizer = add_watched

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self):
        report = (yield).get_result()
        if self.broken_scopes and (report.failed or hasattr(report, "wasxfail")):
            widest = ".".join(junit_names(min(self.broken_scopes, key=len))).strip(".")
            # An expected failure of the last test does not excuse the others.
            vars(report).pop("wasxfail", None)
            report.outcome = "failed"
            report.longrepr = "{}\nThis is the teardown of <{}>".format(report.longrepr, widest)
        self.broken_scopes = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node):
        """Under xdist, only the workers collect."""
        self.collected.update(getattr(node, "workeroutput", {}).get("reqmatrix", []))

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session):
        self.collected.update(item.nodeid for item in self.items)
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["reqmatrix"] = list(self.collected)
        elif self.collected and session.exitstatus == NO_TESTS_COLLECTED:
            # All were deselected, which the results say.
            session.exitstatus = 0

    def pytest_unconfigure(self):
        if hasattr(self.config, "workeroutput"):
            return
        shutil.rmtree(os.path.join(HERE, "__pycache__"), ignore_errors=True)
        path = os.path.join(HERE, "pytest.xml")
        left_out = sorted(self.collected - self.finished)
        if left_out and os.path.exists(path):
            add_cases_that_did_not_run(path, left_out)


def add_cases_that_did_not_run(path, node_ids):
    tree = ElementTree.parse(path)
    suite = next(tree.iter("testsuite"))
    for node_id in node_ids:
        *classes, name = junit_names(node_id)
        attributes = {"classname": ".".join(classes), "name": name, "status": "deselected"}
        ElementTree.SubElement(suite, "testcase", attributes)
    tree.write(path, encoding="utf-8", xml_declaration=True)
