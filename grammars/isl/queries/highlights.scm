; Where several patterns match a node, the last one wins.

(identifier) @variable
(number) @number
(string) @string
(comment) @comment
(boolean) @boolean
(special) @constant.builtin
(pip_option) @constant.builtin
(function_name) @function.builtin

(tuple name: (identifier) @type)
(function_tuple name: (identifier) @type)
(object parameters: (tuple (identifier) @variable.parameter))
(object parameters: (tuple (definition name: (identifier) @variable.parameter)))
(multi_function parameters: (tuple (identifier) @variable.parameter))
(entry key: (_) @property)

["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" ":"] @punctuation.delimiter

[
  "->" ":=" "?" "+" "-" "*" "/" "//" "%" "^" "." "@" "$"
  "=" "==" "!=" "<" "<=" ">" ">=" "<<" "<<=" ">>" ">>="
  "&" "&&" "/\\" "|" "||" "\\/" "!"
] @operator

(item "-" @punctuation.special)

["and" "or" "not" "implies" "mod" "after" "before" "cross" "cross_range"] @keyword.operator

[
  "exists" "rat" "Sym"
  "print" "source" "codegen" "using" "read" "write"
  "schedule" "respecting" "minimizing" "last" "any" "under"
] @keyword

(prefix operator: _ @function.builtin)
