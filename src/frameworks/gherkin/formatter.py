"""behave's JSON formatter, with the failures of the hooks that it leaves out."""

import os
import shutil

from behave.formatter.base import StreamOpener
from behave.formatter.json import JSONFormatter
from behave.runner import ModelRunner

HERE = os.path.dirname(os.path.abspath(__file__))
UNREPORTED_HOOKS = ("after_rule", "after_all")

failed_hooks = []
run_hook = ModelRunner.run_hook


def run_watched_hook(runner, name, *args, **kwargs):
    failures = runner.hook_failures
    outcome = run_hook(runner, name, *args, **kwargs)
    if name in UNREPORTED_HOOKS and runner.hook_failures > failures:
        failed_hooks.append(name)
    return outcome


ModelRunner.run_hook = run_watched_hook


class Formatter(JSONFormatter):
    def __init__(self, _stream_opener, config):
        # behave pairs `--outfile` with `--format` by position, which the user's options would upset.
        super().__init__(StreamOpener(os.path.join(HERE, "behave.json")), config)

    def close(self):
        if failed_hooks and self.feature_count:
            # A feature with no location stands for the whole run.
            self.write_json_feature_separator()
            self.write_json_feature({"keyword": "Hook", "name": failed_hooks[0], "status": "failed"})
        super().close()
        shutil.rmtree(os.path.join(HERE, "__pycache__"), ignore_errors=True)
