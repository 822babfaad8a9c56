"""For each engine, a small project whose lines with `// error: code` have that error, and no others any finding."""

CASES = {}

CASES["babylon.js"] = {
    "glow.fragment.fx": """
        #extension GL_OES_standard_derivatives : enable
        varying vec2 vUV;
        uniform sampler2D source;
        #include<tint>
        #include<helperFunctions>
        #include<lightFragment>[0..maxSimultaneousLights]
        void main() {
            gl_FragColor = tint(texture2D(source, vUV)) * dFdx(vUV.x);
            gl_FragColor.rgb = toGammaSpace(gl_FragColor.rgb);
            gl_FragColor = tint(gl_FragColor).xy; // error: type-mismatch
        }
    """,
    "ShadersInclude/tint.fx": "vec4 tint(vec4 color) { return color.bgra; }\n",
}

CASES["bundler"] = {
    "src/a.frag": """
        #version 300 es
        #include "./lib/precision.glsl";
        #include ./lib/gain
        #include ../output;
        void main() { paint = GAIN; } // error: type-mismatch
    """,
    "src/lib/precision.glsl": "precision highp float;\n",
    "src/lib/gain.glsl": "const float GAIN = 2.0;\n",
    "output.glsl": "out vec4 paint;\n",
    "package.json": '{"devDependencies": {"vite-plugin-glsl": "1"}}',
}

CASES["gl-transitions"] = {
    "wipe.glsl": """
        vec4 transition(vec2 uv) {
            float edge = 1; // error: type-mismatch
            return mix(getFromColor(uv), getToColor(uv), step(uv.x * ratio, progress * edge));
        }
    """,
}

CASES["glslify"] = {
    "cloud.frag": """
        #version 300 es
        precision highp float;
        #pragma glslify: noise = require('glsl-noise/simplex/2d')
        #pragma glslify: import('./gain.glsl')
        out vec4 paint;
        void main() {
            paint = vec4(noise(gl_FragCoord.xy) * GAIN);
            paint.x = nowhere; // error: unknown-name
        }
    """,
    "gain.glsl": "const float GAIN = 2.0;\n",
}

CASES["godot"] = {
    "blur.glsl": """
        #[versions]
        wide = "#define RADIUS 8";
        #[compute]
        #version 450
        #VERSION_DEFINES
        #include "res://lib/weight.glsl"
        layout(local_size_x = 8) in;
        layout(set = 0, binding = 0) buffer Data { float sum[]; };
        void main() {
            sum[gl_GlobalInvocationID.x] = weight(RADIUS);
            float other = nowhere; // error: unknown-name
        }
    """,
    "lib/weight.glsl": "float weight(int step) { return float(step); }\n",
}

CASES["iris"] = {
    "shaders/world0/final.fsh": """
        #version 120
        #include "/lib/tone.glsl"
        uniform sampler2D colortex0;
        flat in int stage;
        void main() {
            gl_FragData[0] = tone(texture2DLod(colortex0, vec2(MC_HAND_DEPTH), 0.0));
            if (stage == MC_RENDER_STAGE_SKY && MC_VERSION > 11700) discard;
        }
    """,
    "shaders/lib/tone.glsl": """
        //#define VIGNETTE
        vec4 tone(vec4 light) {
        #ifdef VIGNETTE
            light *= nowhere; // error: unknown-name
        #endif
            return light;
        }
    """,
    "shaders/lib/of_a_mod.glsl": "bool is_top(uint face) { return face == 1; }\n",
    "shaders/shaders.properties": "",
}

CASES["isf"] = {
    "Tint.fs": """
        /*{ "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"TYPE": "color", "DEFAULT": [1, 0], "NAME": "tint"}],
            "PASSES": [{"TARGET": "earlier"}, {}] }*/
        varying vec2 place;
        void main() {
            gl_FragColor = IMG_NORM_PIXEL(inputImage, place) * tint * TIME + IMG_THIS_PIXEL(earlier);
            float strength = tint; // error: type-mismatch
        }
    """,
    "Tint.vs": """
        varying vec2 place;
        void main() {
            isf_vertShaderInit();
            place = isf_FragNormCoord * tint.xy / RENDERSIZE;
        }
    """,
}

CASES["minecraft"] = {
    "assets/minecraft/shaders/core/photo.fsh": """
        #version 150
        #moj_import <minecraft:fog.glsl>
        #moj_import <ours:sepia.glsl>
        #moj_import <ours:sepia.glsl>
        out vec4 paint;
        void main() {
            paint = linear_fog(vec4(sepia(vec3(1.0)), 1.0));
            paint = sepia(paint.rgb); // error: type-mismatch
        }
    """,
    "assets/ours/shaders/include/sepia.glsl": "#version 150\nvec3 sepia(vec3 rgb) { return rgb.ggb; }\n",
}

CASES["mpv"] = {
    "edges.hook": """
        //!PARAM gain
        //!TYPE float
        1.0

        //!PARAM mode
        //!TYPE ENUM DEFINE
        soft
        hard

        //!BUFFER COUNTS
        //!VAR uint counts[4]
        //!STORAGE

        //!HOOK LUMA
        //!BIND HOOKED
        //!BIND WEIGHTS
        //!SAVE EDGES
        vec4 hook() {
            vec4 weights = texture(WEIGHTS, LUMA_pos) * float(mode == hard);
            return HOOKED_texOff(1) * gain * weights * random;
        }

        //!HOOK MAIN
        //!BIND HOOKED
        //!COMPUTE 32 8
        void hook() {
            atomicAdd(counts[0], 1u);
            imageStore(out_image, ivec2(gl_GlobalInvocationID), MAIN_tex(HOOKED_map(gl_GlobalInvocationID)));
            vec2 place = EDGES_pos; // error: unknown-name
        }

        //!TEXTURE WEIGHTS
        //!SIZE 1 1
        //!FORMAT rgba8
        00ff00ff
    """,
}

CASES["pixijs"] = {
    "src/dim.frag": """
        in vec2 vTextureCoord;
        out vec4 finalColor;
        uniform sampler2D uTexture;
        void main() {
            vec4 sample = texture(uTexture, vTextureCoord);
            finalColor = sample * ${GAIN};
            finalColor.a = 1; // error: type-mismatch
        }
    """,
    "src/older.frag": """
        float twice(in float x) { return x * 2.0; }
        void main() { vec4 finalColor = vec4(twice(%GAIN%)); gl_FragColor = finalColor; }
    """,
    "package.json": '{"dependencies": {"pixi.js": "8"}}',
}

CASES["retroarch-glsl"] = {
    "scan.glsl": """
        #pragma parameter DEPTH "Depth" 0.5 0.0 1.0 0.05
        #ifdef PARAMETER_UNIFORM
        uniform float DEPTH;
        #endif
        #if defined(VERTEX)
        attribute vec4 VertexCoord;
        void main() { gl_Position = VertexCoord; }
        #elif defined(FRAGMENT)
        void main() {
            gl_FragColor = vec4(DEPTH);
            gl_FragColor += VertexCoord; // error: unknown-name
        }
        #endif
    """,
}

CASES["retroarch-slang"] = {
    "scan.slang": """
        #version 450
        #pragma include_optional "absent.h"
        layout(push_constant) uniform Push { float DEPTH; } params;
        #include "stages.inc"
        void main() {
            FragColor = vec4(params.DEPTH);
            FragColor = vec2(1.0); // error: type-mismatch
        }
    """,
    "stages.inc": """
        #pragma stage vertex
        layout(location = 0) in vec4 Position;
        void main() { gl_Position = Position; }
        #pragma stage fragment
        layout(location = 0) out vec4 FragColor;
    """,
}

CASES["shadertoy"] = {
    "drift.glsl": """
        #iChannel0 "file://sky_{}.png"
        #iChannel0::Type "CubeMap"
        #iChannel5 "self"
        #iKeyboard
        #iUniform color3 tint = color3(1.0) // of the sky
        #iUniform float drift = 0.3 in { 0.0, 2.0 }
        void mainImage(out vec4 paint, in vec2 pixel) {
            paint = texture(iChannel0, tint * iTime) + texture2D(iChannel5, pixel) * drift;
            if (isKeyDown(Key_A)) paint.a = 1; // error: type-mismatch
        }
    """,
}

CASES["sokol-shdc"] = {
    "quad.glsl": """
        @ctype mat4 mat44_t
        @include blocks.glsl
        @block unused
        float spare() { return vec2(1.0); } // error: type-mismatch
        @end
        @block body
            paint = vec4(dim(shade), 1.0);
            paint.a = nowhere; // error: unknown-name
        @end
        #pragma sokol @vs quad_vs
        layout(binding = 0) uniform vs_params { mat4 mvp; };
        in vec4 corner;
        out vec3 shade;
        void main() { gl_Position = mvp * corner; shade = corner.xyz; }
        #pragma sokol @end
        @fs lost_fs
        @include_block nowhere // error: include-not-found
        void main() {}
        @end
        @fs quad_fs
        @include_block shading
        in vec3 shade;
        out vec4 paint;
        void main() {
            @include_block body
            paint.r = shade; // error: type-mismatch
        }
        @end
        @program quad quad_vs quad_fs
    """,
    "blocks.glsl": "@block shading\nvec3 dim(vec3 shade) { return shade * 0.5; }\n@end\n",
}

CASES["glsw"] = {
    "effects.glsl": """
        -- Quad.VS
        void main() { gl_Position = vec4(0); }
        ------------------------
        Notes on what follows.
        -- Quad.FS.Smooth
        void main() { gl_Position = vec4(0); } // error: unavailable-feature
    """,
}

CASES["stage-lines"] = {
    "Flat.shader": """
        #shader vertex
        #version 330 core
        in vec4 corner;
        void main() { gl_Position = corner; }
        #type pixel
        #version 330 core
        out vec4 paint;
        void main() { paint = corner; } // error: unknown-name
    """,
    "start.glsl": """
        @start vertex
        #version 150
        void main() { gl_Position = vec4(0); }
        @start fragment
        #version 150
        void main() { gl_Position = vec4(0); } // error: unavailable-feature
    """,
    "named.shader": """
        [[FX]]
        context GLOW { VertexShader = compile GLSL VS_QUAD; }
        [[VS_QUAD]]
        void main() { gl_FragDepth = 0.0; } // error: unavailable-feature
        [[FS_GLOW]]
        void main() { gl_FragDepth = 0.0; }
    """,
    "square.glsl": """
        [vertex]
        #version 150
        void main() { gl_FragDepth = 0.0; } // error: unavailable-feature
        [fragment]
        #version 150
        void main() { gl_FragDepth = 0.0; }
    """,
}

CASES["three.js"] = {
    "points.vert": """
        #include <common>
        attribute vec4 color;
        varying vec4 tint;
        void main() {
            vec2 uv1 = uv * tangent.xy;
            tint = color * pow2(uv1.x) * float(NUM_DIR_LIGHTS);
            tint = normalMatrix * normal; // error: type-mismatch
            gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }
    """,
    "raw.frag": """
        #extension GL_OES_standard_derivatives : enable
        precision highp float;
        uniform sampler2D texture;
        void main() { gl_FragColor = dFdx(texture2D(texture, gl_FragCoord.xy)); }
    """,
    "package.json": '{"dependencies": {"three": "1"}}',
    "node_modules/three/src/renderers/shaders/ShaderChunk/common.glsl.js": """
        export default /* glsl */`
        float pow2(float x) { return x * x; }
        `;
    """,
}
