; Helix reads `around` and `inside`, and nvim-treesitter-textobjects `outer` and `inner`.
; An object is a class, a piece a function, and a tuple's element or a constraint a parameter.

(object) @class.around @class.outer
(object "{" . (piece) @class.inside @class.inner (";" @class.inside @class.inner . (piece) @class.inside @class.inner)*)

(piece) @function.around @function.outer
(piece constraints: (_) @function.inside @function.inner)

(tuple "[" (_) @parameter.inside @parameter.inner @parameter.around @parameter.outer)
(comparison) @parameter.inside @parameter.inner @parameter.around @parameter.outer

[(entry) (item) (statement)] @entry.around @statement.outer
(entry value: (_) @entry.inside)
(assignment value: (_) @entry.inside)
(block) @block.inner
(entry value: (block)) @block.outer

(comment) @comment.inside @comment.outer
(comment)+ @comment.around
