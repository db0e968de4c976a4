- id: reqmatrix-check
  name: reqmatrix check
  description: Fail on a stale requirements matrix, any error, or a required cell that is missing.
  entry: reqmatrix check --tracked
  language: rust
  pass_filenames: false
  always_run: true

- id: reqmatrix-generate
  name: reqmatrix generate
  description: Regenerate the requirements matrix. The commit stops if that changed it.
  entry: reqmatrix generate --tracked
  language: rust
  pass_filenames: false
  always_run: true
