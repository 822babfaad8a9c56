[(object) (multi_function) (list) (matrix) (piece) (entry) (item) (mapping) (sequence) (statement)] @fold
