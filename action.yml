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
    description: A reqmatrix that is installed already. By default this version is built with cargo, and cached.
    default: ""

runs:
  using: composite
  steps:
    - name: Identify this version
      id: version
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "key=$(find Cargo.lock src templates -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)" >>"$GITHUB_OUTPUT"

    - name: Restore reqmatrix
      id: cache
      if: inputs.binary == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/reqmatrix
        key: reqmatrix-${{ runner.os }}-${{ runner.arch }}-${{ steps.version.outputs.key }}

    - name: Install reqmatrix
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/reqmatrix"

    # Text from the event reaches the scripts only through the environment.
    - name: Check and compare
      id: review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        REQMATRIX: ${{ inputs.binary }}
        BASE: ${{ inputs.base }}
        ALLOW: ${{ inputs.allow }}
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"

    - name: Comment
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PROJECT: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"

    - name: Fail on findings
      if: steps.review.outputs.status != '0'
      shell: bash
      run: exit 1
