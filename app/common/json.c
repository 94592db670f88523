#include "common/json.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    /* JSON has its own escapes for tabs and line ends. */
    char *const printable = printable_copy(text, true);
    json_t *const string = json_string(printable);
    free(printable);
    return string;
}

json_t *json_float(float value) {
    if (!isfinite(value))
        return json_null();
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value)
            break;
    }
    return json_real(strtod(text, NULL));
}

json_t *json_floats(const float *values, size_t count) {
    json_t *const array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_float(values[i]));
    return array;
}

exit_status json_print(json_t *value) {
    if (!value)
        return report_failure("out of memory");
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    putchar('\n');
    json_decref(value);
    return STATUS_SUCCESS;
}
