; Helix reads `around` and `inside`, and nvim-treesitter-textobjects `outer` and `inner`.

(function_definition) @function.around @function.outer
(function_definition (compound_statement) @function.inside @function.inner)

[(struct) (block_declaration)] @class.around @class.outer
(members) @class.inside @class.inner

(parameter) @parameter.inside @parameter.inner @parameter.around @parameter.outer
(arguments (_) @parameter.inside @parameter.inner @parameter.around @parameter.outer)

(members (_) @entry.around)
(initializer_list (_) @entry.around)

[(if_statement) (switch_statement)] @conditional.outer
[(for_statement) (while_statement) (do_statement)] @loop.outer
(call_expression) @call.outer
(compound_statement) @block.outer

(comment) @comment.inside @comment.outer
(comment)+ @comment.around
