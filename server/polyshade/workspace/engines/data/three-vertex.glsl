// From the object's space to world space.
uniform mat4 modelMatrix; // optional
// From the object's space to the camera's space.
uniform mat4 modelViewMatrix; // optional
// From the camera's space to clip space.
uniform mat4 projectionMatrix; // optional
// Takes normals from the object's space to the camera's space.
uniform mat3 normalMatrix; // optional
// The vertex in the object's space.
in vec3 position; // optional
// The vertex's normal in the object's space.
in vec3 normal; // optional
// The vertex's texture coordinates.
in vec2 uv; // optional
// The instance's transform, in an InstancedMesh.
in mat4 instanceMatrix; // optional
// The instance's colour, in an InstancedMesh that has colours.
in vec3 instanceColor; // optional
// The vertex's further texture coordinates, if the material uses them.
in vec2 uv1; // optional
in vec2 uv2; // optional
in vec2 uv3; // optional
// The vertex's tangent, with its handedness in w, if the geometry has tangents.
in vec4 tangent; // optional
// The four bones that move the vertex of a SkinnedMesh.
in vec4 skinIndex; // optional
// How much each of the four bones moves the vertex.
in vec4 skinWeight; // optional
// The weights of the morph targets of each instance.
uniform sampler2D morphTexture; // optional
#ifdef USE_COLOR_ALPHA
// The vertex's colour, if the material has vertexColors and the colours have four components.
in vec4 color; // optional
#else
// The vertex's colour, if the material has vertexColors.
in vec3 color; // optional
#endif
