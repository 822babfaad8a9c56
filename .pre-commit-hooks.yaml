# pre-commit passes the changed files, and `--as-walked` keeps those that `polyshade check .` would take.
- id: polyshade
  name: polyshade check
  description: Report the errors and likely slips in GLSL and isl.
  entry: polyshade check --as-walked
  language: python
  require_serial: true

- id: polyshade-format
  name: polyshade format
  description: Format GLSL and isl files.
  entry: polyshade format --as-walked
  language: python
  require_serial: true
