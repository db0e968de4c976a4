#!/usr/bin/env bash
# Runs `diff` if there is a base, annotates the pull request, adds to the job summary and replaces the comment's text.
# It succeeds even on findings, so that the comment is still posted; its `status` output carries the verdict.
set -uo pipefail
reqmatrix=${REQMATRIX:-$RUNNER_TEMP/reqmatrix/bin/reqmatrix}
base=${BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
comment=$RUNNER_TEMP/reqmatrix-comment.md
status=0

if [[ -n $base ]]; then
  if [[ -z ${BASE:-} && $(git rev-parse --is-shallow-repository) == true ]]; then
    # If this fails, `diff` says what the checkout lacks.
    git fetch --quiet --no-tags --unshallow origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/$base" "$(git rev-parse HEAD)"
  fi
  diff=("$reqmatrix" diff "--base=$base" ${ALLOW:+"--allow=$ALLOW"})
  "${diff[@]}" --format github || status=1
  "${diff[@]}" --format markdown >"$comment" 2>/dev/null
  [[ -s $comment ]] || echo "### ❌ reqmatrix could not compare this branch with its base; see the job's log" >"$comment"
  { echo; cat "$comment"; } >>"$GITHUB_STEP_SUMMARY"
  if [[ $CHECK_STATUS != 0 ]]; then
    printf '\n❌ **%s** The job summary says why.\n' "\`reqmatrix check\` failed." >>"$comment"
  fi
fi
echo "status=$status" >>"$GITHUB_OUTPUT"
