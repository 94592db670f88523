/* Writes the manual page and the shell completions from the option table: scrim-generate FOLDER. */
#include <limits.h>

#include "common/options.h"

/* Writes `text` with each character of `special` replaced by the string at its index in `replacements`. */
static void put_escaped(FILE *out, const char *text, const char *special, const char *const *replacements) {
    for (; *text; text++) {
        const char *const found = strchr(special, *text);
        if (found)
            fputs(replacements[found - special], out);
        else
            fputc(*text, out);
    }
}

static bool takes(const option_info *option, const char *label) {
    return option->argument && strcmp(option->argument, label) == 0;
}

static bool has_choices(const option_info *option) { return option->argument && strchr(option->argument, '|'); }

static void put_choices(FILE *out, const char *before, const option_info *option, const char *after) {
    fputs(before, out);
    put_escaped(out, option->argument, "|", (const char *[]){" "});
    fputs(after, out);
}

static void put_commands(FILE *out, uint32_t commands, const char *separator) {
    const char *before = "";
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        if (commands >> command & 1) {
            fprintf(out, "%s%s", before, command_table[command].name);
            before = separator;
        }
    }
}

static void put_roff(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    put_escaped(out, text, "-'\\", (const char *[]){"\\-", "\\(aq", "\\e"});
    fputs(after, out);
}

static void write_manual(FILE *out) {
    fputs(".TH SCRIM 1 \"\" \"scrim " SCRIM_VERSION "\"\n.SH NAME\n"
          "scrim \\- draw models and HLSL effects as Direct3D does, with no display and no GPU\n"
          ".SH SYNOPSIS\n.B scrim\n.I COMMAND\n.RI [ OPTION ...]\n.SH COMMANDS\n",
          out);
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        put_roff(out, ".TP\n\\fB", command_table[command].name, "\\fR ");
        put_roff(out, "\\fI", command_table[command].operands, "\\fR\n");
        put_roff(out, "", command_table[command].summary, ".\n");
    }
    fputs(".SH OPTIONS\nOptions may stand before or after the inputs. They override what a scene file says.\n", out);
    for (const option_info *option = option_table; option < option_table + option_count; option++) {
        if (option->heading)
            put_roff(out, ".SS ", option->heading, "\n");
        fputs(".TP\n", out);
        if (option->letter)
            fprintf(out, "\\fB\\-%c\\fR, ", option->letter);
        put_roff(out, "\\fB\\-\\-", option->name, "\\fR");
        put_roff(out, " \\fI", option->argument ? option->argument : "", "\\fR\n");
        put_roff(out, "\\&", option->help, ".\n[");
        put_commands(out, option->commands, ", ");
        fputs("]\n", out);
    }
    fputs(
        ".SH ENVIRONMENT\n.TP\n.B SCRIM_BACKEND\nThe default back end: cpu or vulkan.\n"
        ".TP\n.B SCRIM_ISA\nThe CPU kernels to use: avx512, avx2, baseline or neon.\n"
        ".SH EXIT STATUS\n0 for success, 1 for a failure such as bad input or images that differ, 2 for wrong usage.\n"
        ".SH EXAMPLES\n.nf\n",
        out);
    for (command_id command = 0; command < COMMAND_COUNT; command++)
        put_roff(out, "", command_table[command].example, "\n");
    fputs(".fi\n", out);
}

static void write_bash(FILE *out) {
    fputs("_scrim() {\n    local word=${COMP_WORDS[COMP_CWORD]} words=\n    case ${COMP_WORDS[COMP_CWORD - 1]} in\n",
          out);
    for (const option_info *option = option_table; option < option_table + option_count; option++) {
        if (!option->argument)
            continue;
        fprintf(out, "    --%s", option->name);
        if (option->letter)
            fprintf(out, " | -%c", option->letter);
        if (has_choices(option))
            put_choices(out, ") words='", option, "' ;;\n");
        else if (takes(option, "DIR"))
            fputs(") compopt -o dirnames +o default; return ;;\n", out);
        else
            fputs(takes(option, "FILE") ? ") return ;;\n" : ") compopt +o default; return ;;\n", out);
    }
    fputs("    *) case $COMP_CWORD:${COMP_WORDS[1]}:$word in\n        1:*) words='--help --version ", out);
    put_commands(out, UINT32_MAX, " ");
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        fprintf(out, "' ;;\n        *:%s:-*) words='", command_table[command].name);
        for (const option_info *option = option_table; option < option_table + option_count; option++) {
            if (option_serves(option, command))
                fprintf(out, "--%s ", option->name);
        }
    }
    fputs("' ;;\n        esac ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _scrim scrim\n",
          out);
}

static void put_zsh_option(FILE *out, const option_info *option) {
    if (option->letter)
        fprintf(out, " \\\n        '*'{-%c%s,--%s}'[", option->letter, option->argument ? "+" : "", option->name);
    else
        fprintf(out, " \\\n        '*--%s[", option->name);
    put_escaped(out, option->help, "'[]", (const char *[]){"'\\''", "\\[", "\\]"});
    fputc(']', out);
    if (has_choices(option))
        put_choices(out, ":value:(", option, ")");
    else if (option->argument)
        fputs(takes(option, "FILE") ? ":file:_files" : takes(option, "DIR") ? ":folder:_files -/" : ":value: ", out);
    fputc('\'', out);
}

static void write_zsh(FILE *out) {
    fputs("#compdef scrim\nif (( CURRENT == 2 )); then\n    local -a subcommands=(\n", out);
    for (command_id command = 0; command < COMMAND_COUNT; command++)
        fprintf(out, "        '%s:%s'\n", command_table[command].name, command_table[command].summary);
    fputs("    )\n    _describe command subcommands\n    return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in\n",
          out);
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        fprintf(out, "%s) _arguments '*:file:_files'", command_table[command].name);
        for (const option_info *option = option_table; option < option_table + option_count; option++) {
            if (option_serves(option, command))
                put_zsh_option(out, option);
        }
        fputs(" ;;\n", out);
    }
    fputs("esac\n", out);
}

static void write_fish(FILE *out) {
    for (command_id command = 0; command < COMMAND_COUNT; command++) {
        fprintf(out, "complete -c scrim -f -n __fish_use_subcommand -a %s -d '%s'\n", command_table[command].name,
                command_table[command].summary);
    }
    for (const option_info *option = option_table; option < option_table + option_count; option++) {
        fputs("complete -c scrim -n '__fish_seen_subcommand_from ", out);
        put_commands(out, option->commands, " ");
        fprintf(out, "' -l %s", option->name);
        if (option->letter)
            fprintf(out, " -s %c", option->letter);
        if (has_choices(option))
            put_choices(out, " -x -a '", option, "'");
        else if (option->argument)
            fputs(takes(option, "FILE")  ? " -r"
                  : takes(option, "DIR") ? " -x -a '(__fish_complete_directories)'"
                                         : " -x",
                  out);
        fputs(" -d '", out);
        put_escaped(out, option->help, "'", (const char *[]){"\\'"});
        fputs("'\n", out);
    }
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*write)(FILE *out);
    } files[] = {
        {"scrim.1", write_manual}, {"scrim.bash", write_bash}, {"_scrim", write_zsh}, {"scrim.fish", write_fish}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", count > 1 ? arguments[1] : ".", files[i].name);
        FILE *const out = fopen(path, "w");
        if (out)
            files[i].write(out);
        if (!out || fclose(out) != 0) {
            perror(path);
            return STATUS_FAILURE;
        }
    }
    return STATUS_SUCCESS;
}
