#version 450
// <- keyword.directive
layout(location = 0) out vec4 colour;
// <- keyword.modifier
//     ^ attribute
//                ^ number
//                   ^ keyword.modifier
//                       ^ type.builtin
//                            ^ variable
uniform sampler2D image;
//      ^ type.builtin
struct Light { float power; };
// <- keyword.type
//     ^ type
//                   ^ variable.member
vec3 shade(Light light) {
//   ^ function
//         ^ type
//               ^ variable.parameter
    return vec3(sqrt(light.power) * GAIN, gl_FragCoord.xy);
    // <- keyword.return
    //     ^ type.builtin
    //          ^ function.call
    //                     ^ variable.member
    //                            ^ operator
    //                              ^ constant
    //                                    ^ variable.builtin
}
