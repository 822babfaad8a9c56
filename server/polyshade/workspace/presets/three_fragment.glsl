#ifdef GL_ES
#ifndef varying
#define varying in
#endif
#define gl_FragDepthEXT gl_FragDepth
#define textureCube texture
#define texture2DProj textureProj
#define texture2DLodEXT textureLod
#define texture2DProjLodEXT textureProjLod
#define textureCubeLodEXT textureLod
#define texture2DGradEXT textureGrad
#define texture2DProjGradEXT textureProjGrad
#define textureCubeGradEXT textureGrad
// Not an output, so that a shader of GLSL3 materials can declare its own.
vec4 pc_fragColor;
#define gl_FragColor pc_fragColor
#endif

// Converts a linear colour to the renderer's output colour space.
vec4 linearToOutputTexel(vec4 value) { return value; }
// Applies the renderer's tone mapping.
vec3 toneMapping(vec3 color) { return color; }
