#!/usr/bin/env bash
# Posts the comment that check.sh or diff.sh wrote, or updates the one that an earlier run posted.
# A refusal is no failure: a fork's token cannot write, and the job summary has the same text.
set -uo pipefail
marker="<!-- reqmatrix $(printf %s "$PROJECT" | jq -sRr @uri) -->"
issues=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues
body=$RUNNER_TEMP/reqmatrix-comment.json

# The token goes through standard input, so that it is never in a list of processes.
api() {
  printf 'Authorization: Bearer %s\n' "$TOKEN" |
    curl --silent --show-error --fail --max-time 60 -H @- -H 'Accept: application/vnd.github+json' "$@"
}

give_up() {
  echo "::notice title=reqmatrix::The comment could not be posted, as on a pull request from a fork. The job summary has it."
  exit 0
}

# Anyone can write the marker, so the comment must also be the token's own. A workflow's token has no user.
login=$(api "$GITHUB_API_URL/user" 2>/dev/null | jq -r '.login // empty')
existing=""
for ((page = 1; ; page++)); do
  comments=$(api "$issues/$PULL_REQUEST/comments?per_page=100&page=$page") || give_up
  existing=$(jq -r --arg marker "$marker" --arg login "$login" '
    first(.[] | select((.body // "") | startswith($marker))
      | select(if $login == "" then .user.type == "Bot" else .user.login == $login end) | .id) // empty' <<<"$comments")
  [[ -z $existing && $(jq length <<<"$comments") == 100 ]] || break
done

jq -sR --arg marker "$marker" '{body: ($marker + "\n" + .)}' "$RUNNER_TEMP/reqmatrix-comment.md" >"$body"
if [[ -n $existing ]]; then
  request=(-X PATCH "$issues/comments/$existing")
else
  request=(-X POST "$issues/$PULL_REQUEST/comments")
fi
api "${request[@]}" -H 'Content-Type: application/json' --data-binary "@$body" >/dev/null || give_up
