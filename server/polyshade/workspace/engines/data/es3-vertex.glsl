// How engines let a vertex shader in the words of GLSL ES 1.00 compile as 3.00.
#ifdef GL_ES
#define attribute in
#define varying out
#define texture2D texture
#endif
