#ifdef GL_ES
precision highp float;
precision highp int;
#endif
#define HW_PERFORMANCE 1

// The viewport's width and height in pixels, and the pixels' aspect ratio.
uniform vec3 iResolution;
// Seconds since the shader started to play.
uniform float iTime;
// Seconds that the last frame took.
uniform float iTimeDelta;
// Frames a second.
uniform float iFrameRate;
// The number of this frame, from 0.
uniform int iFrame;
// Seconds that each channel has played.
uniform float iChannelTime[4];
// Each channel's size in pixels.
uniform vec3 iChannelResolution[4];
// In xy the pointer's place while a button is down, in zw the place of the click.
uniform vec4 iMouse;
// The year, the month, the day, and the seconds since midnight.
uniform vec4 iDate;
// Sound samples a second.
uniform float iSampleRate;
// The input of channel 0.
uniform highp sampler2D   iChannel0;
// The input of channel 1.
uniform highp sampler2D   iChannel1;
// The input of channel 2.
uniform highp sampler2D   iChannel2;
// The input of channel 3.
uniform highp sampler2D   iChannel3;
