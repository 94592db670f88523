/* Video files, encoded by an ffmpeg child process. */
#ifndef SCRIM_APP_VIDEO_H
#define SCRIM_APP_VIDEO_H

#include <scrim/image.h>

typedef enum video_format { VIDEO_NONE, VIDEO_MP4, VIDEO_WEBM, VIDEO_GIF } video_format;

/* By the extension, in any letter case. */
video_format video_format_of(const char *path);

typedef struct video video;

/* `shape` gives the size of the frames, and whether they are opaque. */
video *video_open(const char *path, const scrim_pixels *shape, double fps, scrim_error *error);
bool video_write(video *film, const void *rgba, scrim_error *error);
/* Both end its life. Only the first leaves a file. */
bool video_commit(video *film, scrim_error *error);
void video_discard(video *film);

#endif
