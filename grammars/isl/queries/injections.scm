; A quoted value that holds an object is isl text itself.
((entry value: (string) @injection.content)
  (#match? @injection.content "[{]")
  (#offset! @injection.content 0 1 0 -1)
  (#set! injection.language "isl"))
