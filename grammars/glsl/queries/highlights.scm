; Where several patterns match a node, the last one wins.

(identifier) @variable
(field_identifier) @variable.member
(type_identifier) @type

(parameter (declarator name: (identifier) @variable.parameter))
(members (declaration (declarator name: (identifier) @variable.member)))
(block_declaration name: (identifier) @type)
(layout_item name: (identifier) @attribute)
(attribute name: (identifier) @attribute)

((identifier) @constant
  (#match? @constant "^[A-Z][A-Z0-9_]+$"))

((identifier) @variable.builtin
  (#match? @variable.builtin "^gl_"))

(function_header name: (identifier) @function)
(call_expression function: (identifier) @function.call)
(call_expression function: (field_expression field: (field_identifier) @function.method.call))

; The grammar reads the names of built-in types as identifiers, since they depend on the version.
([(identifier) (type_identifier)] @type.builtin
  (#match? @type.builtin "^(void|bool|u?int|float|double|atomic_uint|(u?int|float)(8|16|32|64)_t|([biud]|[iuf](8|16|32|64))?vec[234]|(d|f(16|32|64))?mat[234](x[234])?|sampler(Shadow)?)$"))

((type_identifier) @type.builtin
  (#match? @type.builtin "^[iu]?((sampler|image|texture)([123]D|Cube|Buffer|External)|subpassInput)"))

(number) @number
(boolean) @boolean
(string) @string
(comment) @comment
(directive) @keyword.directive

(qualifier) @keyword.modifier
["layout" "precision" "subroutine"] @keyword.modifier
"struct" @keyword.type
["if" "else" "switch" "case" "default"] @keyword.conditional
["for" "while" "do" "break" "continue"] @keyword.repeat
["return" "discard"] @keyword.return

[
  "+" "-" "*" "/" "%" "++" "--" "!" "~" "&" "|" "^" "<<" ">>" "&&" "||" "^^" "==" "!=" "<" ">" "<=" ">=" "?"
  "=" "+=" "-=" "*=" "/=" "%=" "<<=" ">>=" "&=" "|=" "^="
] @operator

["(" ")" "[" "]" "{" "}"] @punctuation.bracket
["," ";" "." ":"] @punctuation.delimiter
(conditional_expression ":" @operator)
