// Sets gl_Position and isf_FragNormCoord. A vertex shader calls it first.
void isf_vertShaderInit() { gl_Position = vec4(isf_FragNormCoord, 0.0, 1.0); }
#define vv_vertShaderInit isf_vertShaderInit
