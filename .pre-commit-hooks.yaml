# pre-commit passes file names, and a named file is always checked, so `files` holds only suffixes that are surely ours.
- id: polyshade
  name: polyshade check
  description: Report the errors and likely slips in GLSL and isl.
  entry: polyshade check
  language: python
  files: (?i)\.(glsl|vert|frag|geom|tesc|tese|comp|rgen|rint|rahit|rchit|rmiss|rcall|isl|iscc)$
  require_serial: true

- id: polyshade-format
  name: polyshade format
  description: Format GLSL and isl files.
  entry: polyshade format
  language: python
  files: (?i)\.(glsl|vert|frag|geom|tesc|tese|comp|rgen|rint|rahit|rchit|rmiss|rcall|isl|iscc)$
  require_serial: true
