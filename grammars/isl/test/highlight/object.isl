  [n] -> { S[i] : i < floor(n/2) and exists a : true }
#  ^ variable.parameter
#     ^ operator
#          ^ type
#            ^ variable
#                     ^ function.builtin
#                             ^ number
#                                ^ keyword.operator
#                                    ^ keyword
#                                               ^ boolean
