precision highp float;
#if __VERSION__ >= 300
precision highp sampler3D;
precision highp sampler2DArray;
#endif
