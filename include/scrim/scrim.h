/* scrim: Direct3D's graphics pipeline as a portable C library. This header includes all of libscrim.
 *
 * Conventions are Direct3D's: left-handed coordinates, depth from 0 to 1, row vectors (v * world * view * projection),
 * clockwise front faces, and row 0 at the top of an image. A descriptor is a plain struct in which zero means the
 * default, so name only what differs. error.h says how calls fail, and device.h who owns what. */
#ifndef SCRIM_SCRIM_H
#define SCRIM_SCRIM_H

#include <scrim/mesh.h>
#include <scrim/particles.h>
#include <scrim/trace.h>

#endif
