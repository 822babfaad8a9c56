#define in varying
#define finalColor gl_FragColor
#define texture texture2D
