#define HIGH_PRECISION

// From world space to the camera's space.
uniform mat4 viewMatrix; // optional
// The camera's place in world space.
uniform vec3 cameraPosition; // optional
// Whether the camera projects without perspective.
uniform bool isOrthographic; // optional
