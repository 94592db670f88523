/* Between the harness's own files. */
#ifndef SCRIM_TESTS_PIPELINE_OBJECTS_H
#define SCRIM_TESTS_PIPELINE_OBJECTS_H

void harness_release_objects(void);
void harness_release_reader(void);

#endif
