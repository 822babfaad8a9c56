#version 410 core
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 4) out;
in Vertex { flat int id; vec3 normal; } vertices[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[]; };
subroutine vec4 Move(vec4 point);
subroutine(Move) vec4 still(vec4 point) { return point; }
subroutine uniform Move move;
void main() {
    int i = 0;
    while (i < gl_in.length()) {
        gl_Position = move(gl_in[i].gl_Position), gl_ClipDistance[1] = vertices[i++].normal.z;
        EmitVertex();
    }
}
