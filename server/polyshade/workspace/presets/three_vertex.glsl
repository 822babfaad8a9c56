#ifdef GL_ES
#define attribute in
#define varying out
#endif

// From the object's space to world space.
uniform mat4 modelMatrix;
// From the object's space to the camera's space.
uniform mat4 modelViewMatrix;
// From the camera's space to clip space.
uniform mat4 projectionMatrix;
// Takes normals from the object's space to the camera's space.
uniform mat3 normalMatrix;
// The vertex in the object's space.
in vec3 position;
// The vertex's normal in the object's space.
in vec3 normal;
// The vertex's texture coordinates.
in vec2 uv;
// The instance's transform, in an InstancedMesh.
in mat4 instanceMatrix;
// The instance's colour, in an InstancedMesh that has colours.
in vec3 instanceColor;
// The vertex's colour, if the material has vertexColors.
in vec3 color;
