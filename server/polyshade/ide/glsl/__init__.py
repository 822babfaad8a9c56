"""Editor features for GLSL."""
