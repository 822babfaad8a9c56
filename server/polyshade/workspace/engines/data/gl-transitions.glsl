precision highp float;

// Goes from 0 to 1 during the transition.
uniform float progress;
// The viewport's width over its height.
uniform float ratio;
// The picture that leaves.
uniform sampler2D from; // optional
// The picture that arrives.
uniform sampler2D to; // optional

// The colour of the picture that leaves, at a place from 0 to 1.
vec4 getFromColor(vec2 uv) { return texture2D(from, uv); }
// The colour of the picture that arrives, at a place from 0 to 1.
vec4 getToColor(vec2 uv) { return texture2D(to, uv); }
