/* --help, from the table of options. */
#include "common/options.h"

enum { HELP_COLUMN = 30, HELP_WIDTH = 100 };

static void print_wrapped(const char *text, int column) {
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    for (; *text; column = 0) {
        size_t length = strlen(text);
        if (length > HELP_WIDTH - HELP_COLUMN)
            length = (size_t)((const char *)memrchr(text, ' ', HELP_WIDTH - HELP_COLUMN) - text);
        printf("%*s%.*s\n", HELP_COLUMN - column, "", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_command_help(command_id command) {
    const command_info *const info = &command_table[command];
    printf("Usage: scrim %s [OPTION...] %s\n%s.\n", info->name, info->operands, info->summary);
    const char *heading = NULL;
    for (const option_info *option = option_table; option < option_table + option_count; option++) {
        heading = option->heading ? option->heading : heading;
        if (!option_serves(option, command))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        column += printf("--%s %s", option->name, option->argument ? option->argument : "");
        print_wrapped(option->help, column);
    }
    printf("\nExample:\n  %s\n", info->example);
}

void options_print_help(command_id command) {
    if (command != COMMAND_COUNT) {
        print_command_help(command);
        return;
    }
    puts("Usage: scrim COMMAND [OPTION...]\nDraws models and HLSL effects as Direct3D does, with no display and no "
         "GPU.\n");
    for (const command_info *info = command_table; info < command_table + COMMAND_COUNT; info++)
        print_wrapped(info->summary, printf("  %s %s", info->name, info->operands));
    puts("\n'scrim COMMAND --help' lists a command's options, and 'scrim --version' gives the version.\n"
         "Exit status: 0 success, 1 failure, 2 wrong usage.\n\nExample:\n  scrim render model.x -o model.png");
}
