// How engines let a fragment shader in the words of GLSL ES 1.00 compile as 3.00.
#ifdef GL_ES
#ifndef varying
#define varying in
#endif
#define gl_FragDepthEXT gl_FragDepth
#define texture2D texture
#define textureCube texture
#define texture2DProj textureProj
#define texture2DLodEXT textureLod
#define texture2DProjLodEXT textureProjLod
#define textureCubeLodEXT textureLod
#define texture2DGradEXT textureGrad
#define texture2DProjGradEXT textureProjGrad
#define textureCubeGradEXT textureGrad
// Not an output, so that a shader can declare its own.
vec4 pc_fragColor; // optional
#define gl_FragColor pc_fragColor
#endif
