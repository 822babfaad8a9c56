#ifdef GL_ES
precision highp float;
precision highp int;
#endif
#define HW_PERFORMANCE 1

// The viewport's width and height in pixels, and the pixels' aspect ratio.
uniform vec3 iResolution; // optional
// Seconds since the shader started to play.
uniform float iTime; // optional
// Seconds that the last frame took.
uniform float iTimeDelta; // optional
// Frames a second.
uniform float iFrameRate; // optional
// The number of this frame, from 0.
uniform int iFrame; // optional
// Seconds that each channel has played.
uniform float iChannelTime[4]; // optional
// The size in pixels of each channel. The site has four, and the extension of VS Code ten.
uniform vec3 iChannelResolution[10]; // optional
// In xy the pointer's place while a button is down, in zw the place of the click.
uniform vec4 iMouse; // optional
// The year, the month, the day, and the seconds since midnight.
uniform vec4 iDate; // optional
// Sound samples a second.
uniform float iSampleRate; // optional
// The input of channel 0.
uniform highp sampler2D iChannel0; // optional
// The input of channel 1.
uniform highp sampler2D iChannel1; // optional
// The input of channel 2.
uniform highp sampler2D iChannel2; // optional
// The input of channel 3.
uniform highp sampler2D iChannel3; // optional
