/* Lets AddressSanitizer see inside our own allocators. In any other build these do nothing. */
#ifndef SCRIM_BASE_POISON_H
#define SCRIM_BASE_POISON_H

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SCRIM_POISONS
#endif
#endif

#if defined(SCRIM_POISONS) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define POISON(start, size) __asan_poison_memory_region(start, size)
#define UNPOISON(start, size) __asan_unpoison_memory_region(start, size)
enum { POISON_GAP = 16 }; /* bytes to leave between two allocations */
#else
#define POISON(start, size) ((void)0)
#define UNPOISON(start, size) ((void)0)
enum { POISON_GAP = 0 };
#endif

#endif
