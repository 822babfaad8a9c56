"""The GLSL front end. It reads no files: contents are handed in."""
