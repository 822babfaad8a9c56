#define in attribute
#define out varying
