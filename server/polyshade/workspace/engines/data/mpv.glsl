// What the macros of a bound texture stand for.
uniform sampler2D mpv_texture;
uniform vec2 mpv_place, mpv_size, mpv_texel, mpv_offset;
uniform mat2 mpv_rotation;

#define tex1D texture
#define tex3D texture
#define LUT_POS(x, size) mix(0.5 / (size), 1.0 - 0.5 / (size), (x))

// A new number from 0 to 1 in each frame.
uniform float random; // optional
// How many frames have been shown.
uniform int frame; // optional
// The size of the video in pixels, after any crop.
uniform vec2 input_size; // optional
// The size in pixels of the picture as it is shown.
uniform vec2 target_size; // optional
// Where the cropped picture starts in the texture.
uniform vec2 tex_offset; // optional

// From the video's transfer function to linear light.
vec4 linearize(vec4 color) { return color; } // optional
// From linear light to the video's transfer function.
vec4 delinearize(vec4 color) { return color; } // optional
