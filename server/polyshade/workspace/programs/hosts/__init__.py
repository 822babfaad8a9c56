"""Reads what C, C++, JavaScript, TypeScript and Python say about shaders. It knows no shader itself."""
