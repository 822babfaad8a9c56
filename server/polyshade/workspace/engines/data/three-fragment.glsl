// Converts a linear colour to the renderer's output colour space.
vec4 linearToOutputTexel(vec4 value) { return value; } // optional
// Leaves a linear colour as it is.
vec4 LinearTransferOETF(vec4 value) { return value; } // optional
// From sRGB to linear.
vec4 sRGBTransferEOTF(vec4 value) { return value; } // optional
// From linear to sRGB.
vec4 sRGBTransferOETF(vec4 value) { return value; } // optional
// How bright a linear colour looks.
float luminance(vec3 rgb) { return rgb.g; } // optional
// Applies the renderer's tone mapping.
vec3 toneMapping(vec3 color) { return color; } // optional
// The renderer's exposure, if it does tone mapping.
uniform float toneMappingExposure; // optional
