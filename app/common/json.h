/* JSON results. */
#ifndef SCRIM_APP_JSON_H
#define SCRIM_APP_JSON_H

#include <jansson.h>

#include "common/report.h"

/* A string, made printable; null for NULL. */
json_t *json_text(const char *text);
/* The shortest decimal that gives the float back; null when it is not finite. */
json_t *json_float(float value);
json_t *json_floats(const float *values, size_t count);

/* Prints the value and releases it. */
exit_status json_print(json_t *value);

#endif
