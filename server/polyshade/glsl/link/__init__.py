"""What goes wrong when shaders are put together. It reads only their interface records."""
