domain: "{ A[] }"
# <- property
#        ^ string
child:
  set:
  - filter: "{ }"
# ^ punctuation.special
