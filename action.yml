name: reqmatrix
description: Check the requirements matrix, and show what a pull request does to conformance.
branding:
  icon: check-square
  color: green

inputs:
  working-directory:
    description: The folder of reqmatrix.toml.
    default: .
  base:
    description: The ref to compare with. By default the pull request's base; with none, only `check` runs.
    default: ""
  allow:
    description: Kinds of regression to let through, separated by commas.
    default: ""
  comment:
    description: "Keep one comment on the pull request up to date. Needs `pull-requests: write`."
    default: "true"
  token:
    description: The token for the comment.
    default: ${{ github.token }}
  binary:
    description: A reqmatrix that is installed already. By default the Action takes its release, or else builds and caches itself.
    default: ""

runs:
  using: composite
  steps:
    - name: Download the release
      id: release
      if: inputs.binary == ''
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/download.sh"

    - name: Restore an earlier build
      id: cache
      if: steps.release.outputs.cache-key != ''
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/reqmatrix
        key: ${{ steps.release.outputs.cache-key }}

    - name: Build from source
      if: steps.release.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    # GitHub keeps ten errors for each step, so `check` and `diff` have a step each.
    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REQMATRIX: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"

    # Text from the event reaches the scripts only through the environment.
    - name: Compare with the base
      id: diff
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REQMATRIX: ${{ inputs.binary }}
        BASE: ${{ inputs.base }}
        ALLOW: ${{ inputs.allow }}
        CHECK_STATUS: ${{ steps.check.outputs.status }}
      run: bash "$GITHUB_ACTION_PATH/action/diff.sh"

    - name: Comment
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PROJECT: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"

    - name: Fail on findings
      if: steps.check.outputs.status != '0' || steps.diff.outputs.status != '0'
      shell: bash
      run: exit 1
