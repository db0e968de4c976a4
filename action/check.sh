#!/usr/bin/env bash
# Runs `check`, annotates the pull request, and writes the job summary and the comment's text.
# It succeeds even on findings, so that the comment is still posted; its `status` output carries the verdict.
set -uo pipefail
reqmatrix=${REQMATRIX:-$RUNNER_TEMP/reqmatrix/bin/reqmatrix}
comment=$RUNNER_TEMP/reqmatrix-comment.md

"$reqmatrix" check --format github
echo "status=$?" >>"$GITHUB_OUTPUT"
"$reqmatrix" check --format markdown >"$comment" 2>/dev/null
cat "$comment" >>"$GITHUB_STEP_SUMMARY"
