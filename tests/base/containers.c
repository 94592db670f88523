#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "test.h"

TEST(arena_memory_is_zeroed_and_aligned) {
    arena memory = {0};
    for (size_t size = 1; size < 100000; size *= 3) {
        uint8_t *bytes = arena_alloc(&memory, 1, size);
        assert_non_null(bytes);
        assert_int_equal((uintptr_t)bytes % 16, 0);
        assert_int_equal(bytes[0] | bytes[size - 1], 0);
        memset(bytes, 0xff, size);
    }
    assert_null(arena_alloc(&memory, SIZE_MAX / 2, 4));
    assert_string_equal(arena_print(&memory, "%s%d", "mip", 3), "mip3");
    arena_free(&memory);
}

TEST(arrays_keep_their_items_as_they_grow) {
    arena memory = {0};
    ARRAY(int) on_heap = {0}, in_arena = {0};
    for (int i = 0; i < 1000; i++)
        assert_true(ARRAY_PUSH(on_heap, i) && ARENA_PUSH(&memory, in_arena, -i));
    for (int i = 0; i < 1000; i++)
        assert_true(on_heap.items[i] == i && in_arena.items[i] == -i);
    ARRAY_FREE(on_heap);
    arena_free(&memory);
}

TEST(maps_find_what_was_put) {
    arena memory = {0};
    map table = {0};
    static int values[500];
    for (uint32_t key = 0; key < COUNT_OF(values); key++)
        *map_slot(&table, &memory, &key, sizeof key) = &values[key];
    for (uint32_t key = 0; key < 2 * COUNT_OF(values); key++)
        assert_ptr_equal(map_get(&table, &key, sizeof key), key < COUNT_OF(values) ? &values[key] : NULL);
    arena_free(&memory);
}

TEST(errors_gain_context) {
    scrim_error error;
    assert_false(FAIL(&error, SCRIM_ERROR_BAD_FILE, "index %d", 7));
    error_prefix(&error, "%s: ", "a.x");
    assert_int_equal(error.code, SCRIM_ERROR_BAD_FILE);
    assert_string_equal(error.message, "a.x: index 7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_memory_is_zeroed_and_aligned),
        cmocka_unit_test(arrays_keep_their_items_as_they_grow),
        cmocka_unit_test(maps_find_what_was_put),
        cmocka_unit_test(errors_gain_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
