/* The library of preload/, as its bytes. Makefile.am generates the definitions. */
#ifndef HEAPTOP_WATCH_BUILD_PRELOAD_IMAGE_H
#define HEAPTOP_WATCH_BUILD_PRELOAD_IMAGE_H
#include <stddef.h>

extern const unsigned char preload_image[];
extern const size_t preload_image_size;

#endif
