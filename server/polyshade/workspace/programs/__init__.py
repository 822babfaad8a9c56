"""Which shaders are linked together, what is wrong with them as a program, and what the host asks of them."""
