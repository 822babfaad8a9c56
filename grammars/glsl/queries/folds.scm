[(function_definition) (compound_statement) (members) (initializer_list) (comment)] @fold
