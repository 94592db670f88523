"""Options, help, exit statuses, and the generated manual page and completions."""
import re
import subprocess

from support import BUILD, SOURCE, CommandTest, needs

COMMANDS = ["render", "view", "trace", "info", "check", "compare", "devices", "schema"]


class Usage(CommandTest):
    def option_names(self):
        return {
            name
            for command in COMMANDS
            for name in re.findall(r"^ +(?:-\w, )?--([\w-]+)", self.scrim(command, "--help").decode(), re.M)
        }

    def test_help_and_version(self):
        self.assertRegex(self.scrim("--version"), rb"^scrim \d+\.\d+\.\d+\n$")
        overview = self.scrim("--help").decode()
        for command in COMMANDS:
            self.assertIn(f"  {command} ", overview)
        self.assertEqual(self.scrim("help", "render"), self.scrim("render", "-h"))

    def test_wrong_usage_gives_one_line_and_a_suggestion(self):
        render = ["render", "quad.x", "-o", "a.png"]
        for phrase, arguments in [
            ("no command", []),
            ("did you mean 'render'", ["rendr"]),
            ("scrim render quad.x", ["quad.x"]),
            ("-o out.png", ["render", "quad.x"]),
            ("an input is missing", ["render", "-o", "a.png"]),
            ("did you mean '--size'", [*render, "--szie", "4x4"]),
            ("did you mean '--output'", ["render", "quad.x", "-output", "a.png"]),
            ("needs a value", [*render, "--size"]),
            ("takes no value", [*render, "--unlit=1"]),
            ("from 1 to 16384", [*render, "--size", "0x10"]),
            ("from 1 to 16384", [*render, "--size", "10x99999"]),
            ("1, 2, 4 or 8", [*render, "--samples", "3"]),
            ("3 numbers", [*render, "--eye", "1,2"]),
            ("3 numbers", [*render, "--eye", "1,2,nan"]),
            ("#rrggbb", [*render, "--background", "#12345"]),
            ("did you mean 'none'", [*render, "--cull", "non"]),
            ("cpu|vulkan", [*render, "--backend", "metal"]),
            ("whole number", [*render, "--threads", "0"]),
            ("NAME=VALUE", [*render, "--set", "Tint"]),
            ("FIRST:LAST", [*render, "--frames", "5:2"]),
            ("give one", [*render, "--eye", "0,0,1", "--orbit", "0,0"]),
            ("{frame}", [*render, "--turntable", "4"]),
            ("goes past", ["render", "quad.x", "-o", "{frame}.png", "--turntable", "4", "--frames", "2:4"]),
            ("did you mean '{name}'", ["render", "quad.x", "-o", "{nam}.png"]),
            ("'.jpg'", ["render", "quad.x", "-o", "a.jpg"]),
            ("would both be written", ["render", "quad.x", "other.x", "-o", "a.png"]),
            ("would both be written", ["render", "quad.x", "old/quad.obj", "-o", "{name}.png"]),
            ("write --effect glow.fx", ["render", "quad.x", "glow.fx", "-o", "a.png"]),
            ("has no option --fps", ["info", "quad.x", "--fps", "3"]),
            ("--pixel", ["trace", "quad.x"]),
            ("--profile", ["check", "a.hlsl", "--entry", "main"]),
            ("one input too many", ["compare", "a", "b", "c"]),
        ]:
            with self.subTest(arguments):
                self.refused(2, phrase, *arguments)
        self.assertEqual(self.names(), ["quad.x"])

    def test_options_stand_anywhere_and_in_any_form(self):
        self.write("-dash.x", self.read("quad.x"))
        plain = self.scrim("render", "quad.x", "--size", "8x8", "--orbit", "-20,5", "-o", "-")
        self.assertEqual(self.scrim("--size=8x8", "render", "-o-", "--orbit=-20,5", "--", "-dash.x"), plain)

    def test_manuals_name_every_option(self):
        page = (BUILD / "app/scrim.1").read_text().replace("\\-", "-")
        manual = (SOURCE / "docs/cli.md").read_text()
        for name in self.option_names():
            self.assertIn(f"--{name}", page)
            self.assertIn(f"--{name}", manual)

    @needs("groff")
    def test_manual_page_is_well_formed(self):
        self.assertEqual(
            subprocess.run(["groff", "-man", "-ww", "-z", BUILD / "app/scrim.1"], capture_output=True).stderr, b""
        )

    def complete_in_bash(self, *words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _scrim; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(
            ["bash", "-c", script, BUILD / "app/scrim.bash", "scrim", *words], text=True
        ).split()

    @needs("bash")
    def test_bash_completion(self):
        self.assertEqual(self.complete_in_bash("c"), ["check", "compare"])
        self.assertEqual(self.complete_in_bash("render", "--tu"), ["--turntable"])
        self.assertEqual(self.complete_in_bash("render", "--transparency", "s"), ["sorted", "subsets"])

    @needs("fish")
    def test_fish_completion(self):
        script = 'source $argv[1]; complete -C "scrim render --cull f"; complete -C "scrim compare --tol"'
        lines = subprocess.check_output(
            ["fish", "--no-config", "-c", script, BUILD / "app/scrim.fish"], text=True
        ).splitlines()
        self.assertEqual([line.split("\t")[0] for line in lines], ["front", "--tolerance"])

    @needs("zsh")
    def test_zsh_completion(self):
        script = '_arguments() { print -l -- "$@" }; words=(scrim render --); CURRENT=3; source "$0"'
        self.assertIn(
            ":value:(back front none)", subprocess.check_output(["zsh", "-fc", script, BUILD / "app/_scrim"], text=True)
        )
