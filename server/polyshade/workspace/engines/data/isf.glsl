// The number of the pass that is being drawn, from 0.
uniform int PASSINDEX;
// The size in pixels of what this pass draws to.
uniform vec2 RENDERSIZE;
// Seconds since the shader started.
uniform float TIME;
// Seconds since the last frame.
uniform float TIMEDELTA;
// The year, the month, the day, and the seconds since midnight.
uniform vec4 DATE;
// The number of this frame, from 0.
uniform int FRAMEINDEX;
// The place of this fragment, from 0 to 1.
vec2 isf_FragNormCoord;
#define vv_FragNormCoord isf_FragNormCoord

// An image's colour at a place in pixels.
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return texture2D(image, pixel); }
// An image's colour at a place from 0 to 1.
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 place) { return texture2D(image, place); }
// An image's colour at this fragment's place in pixels.
vec4 IMG_THIS_PIXEL(sampler2D image) { return texture2D(image, isf_FragNormCoord); }
// An image's colour at this fragment's place from 0 to 1.
vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return texture2D(image, isf_FragNormCoord); }
// An image's size in pixels.
vec2 IMG_SIZE(sampler2D image) { return RENDERSIZE; }
