// What the Shader Toy extension of VS Code adds to the site's inputs.
#define SHADER_TOY
#define iGlobalTime iTime
#define iGlobalFrame iFrame
// In x and y, whether the left and the right button are down.
uniform vec4 iMouseButton; // optional
// The camera of '#iFirstPersonControls'.
uniform mat4 iViewMatrix; // optional
