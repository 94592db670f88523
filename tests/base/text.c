#include "base/text.h"

#include "base/ascii.h"
#include "test.h"

TEST(only_letters_have_a_case) {
    assert_true(ascii_equal_ignoring_case("TexCoord_0", "TEXCOORD_0"));
    assert_false(ascii_equal_ignoring_case("a[", "A{"));
    assert_false(ascii_equal_ignoring_case("tex", "texture") || ascii_equal_ignoring_case("texture", "tex"));
    assert_true(ascii_contains_ignoring_case("g_mWorldView", "WORLD"));
    assert_int_equal(ascii_length_before_digits("UV2SET12", 8), 6);
    assert_int_equal(ascii_length_before_digits("12", 2), 0);
}

TEST(shown_names_hold_nothing_that_a_terminal_acts_on) {
    static const char right_to_left[] = {'a', '\xe2', '\x80', '\xae', 0};
    assert_string_equal(text_show("\xe8\xa1\xa8.png").text, "\xe8\xa1\xa8.png");
    assert_string_equal(text_show("\033[2J\xc2\x9b").text, "\\x1b[2J\\xc2\\x9b");
    assert_string_equal(text_show(right_to_left).text, "a\\xe2\\x80\\xae");
    assert_int_equal(text_printable_length("\xe8\xa1\xa8", 2), 0);
}

TEST(utf16_converts_in_both_byte_orders) {
    static const char *const marked[] = {"\xff\xfez\0\xe9\0\x68\x88\x3d\xd8\0\xde",
                                         "\xfe\xff\0z\0\xe9\x88\x68\xd8\x3d\xde\0"};
    for (size_t i = 0; i < COUNT_OF(marked); i++) {
        char whole[19] = {0}, cut[16] = {0};
        assert_true(text_has_utf16_mark(marked[i], 12));
        assert_int_equal(text_from_utf16(whole, marked[i], 12), 10);
        assert_string_equal(whole, "z\xc3\xa9\xe8\xa1\xa8\xf0\x9f\x98\x80");
        text_from_utf16(cut, marked[i], 10);
        assert_false(text_is_utf8(cut));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_letters_have_a_case),
        cmocka_unit_test(shown_names_hold_nothing_that_a_terminal_acts_on),
        cmocka_unit_test(utf16_converts_in_both_byte_orders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
