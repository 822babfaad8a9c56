"""The commands and their flags."""

import os
import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from collections.abc import Callable, Sequence
from typing import get_args

from polyshade import __version__
from polyshade.glsl.dialect import STAGE_NAMES, Target

_TARGETS = get_args(Target)
_OVERRIDES = ("stage", "target", "variant", "include", "defines", "select", "ignore")
_FORMATS = ("full", "concise", "json", "github", "sarif")


class _Formatter(HelpFormatter):
    """Finding the terminal's width would load `shutil` and three compression libraries at every start."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=80)


def _define(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*(\([\w\s,]*\))?", name, re.ASCII):
        raise ArgumentTypeError(f"'{name}' is not a macro name")
    return name, value if equals else "1"


def _parameter(text: str) -> tuple[str, int]:
    if not (match := re.fullmatch(r"([^=\s]+)=(-?\d{1,18})", text)):
        raise ArgumentTypeError(f"'{text}' is not a name and an integer, such as n=8")
    return match[1], int(match[2])


def _codes(text: str) -> list[str]:
    if not (codes := text.replace(",", " ").split()):
        raise ArgumentTypeError("expected at least one code")
    return codes


def _indent(text: str) -> str:
    if not re.fullmatch(r"tab|[1-8]", text):
        raise ArgumentTypeError(f"'{text}' is neither 'tab' nor a number of spaces from 1 to 8")
    return "\t" if text == "tab" else " " * int(text)


def _port(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) > 65535:
        raise ArgumentTypeError(f"'{text}' is not a port from 0 to 65535")
    return int(text)


def _percent(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", text) or float(text) > 100:
        raise ArgumentTypeError(f"'{text}' is not a number from 0 to 100")
    return float(text)


def _output_format(parser: ArgumentParser, *more: str) -> None:
    about = "how to print it (default: text)"
    parser.add_argument("--format", choices=("text", "json", *more), default="text", help=about)


def _file(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, or - for standard input")
    _stdin_filename(parser)


def _paths(parser: ArgumentParser) -> None:
    about = "files and folders, or - for standard input (default: the current folder)"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=about)
    about = "take a named file only if a walk of the current folder would; for hooks that pass changed files"
    parser.add_argument("--as-walked", action="store_true", help=about)
    _stdin_filename(parser)


def _stdin_filename(parser: ArgumentParser) -> None:
    parser.add_argument("--stdin-filename", metavar="NAME", help="treat standard input as the file of this name")


def _shader_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("shaders (these override the settings)").add_argument
    add("--stage", choices=STAGE_NAMES, metavar="STAGE", help=", ".join(STAGE_NAMES))
    add("--target", choices=_TARGETS, metavar="TARGET", help=", ".join(_TARGETS))
    add("--variant", metavar="NAME", help="take only this variant of the settings")
    add("-I", dest="include", action="append", metavar="DIR", help="look for includes in this folder")
    add("-D", dest="defines", action="append", type=_define, metavar="NAME[=VALUE]", help="define a macro")


def _no_cache(parser: ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache of findings")


def _check(parser: ArgumentParser) -> None:
    _paths(parser)
    add = parser.add_argument
    add("--format", choices=_FORMATS, default="full", help="how to print findings (default: full)")
    add("--select", action="extend", type=_codes, metavar="CODES", help="report only these codes (with commas between)")
    add("--ignore", action="extend", type=_codes, metavar="CODES", help="do not report these codes")
    add("--fail-on", choices=("error", "warning", "hint"), default="error", help="the least severity that exits with 1")
    add("--exit-zero", action="store_true", help="exit with 0 whatever is found")
    add("--link", action="store_true", help="the files are the stages of one program")
    _no_cache(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--diff", action="store_true", help="print the safe fixes as a patch, and change nothing")
    add("--show-settings", action="store_true", help="print what holds for each file and why, and check nothing")
    _shader_flags(parser)


def _format(parser: ArgumentParser) -> None:
    _paths(parser)
    parser.add_argument("--indent", type=_indent, metavar="N|tab", help="one level (default: from the settings)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="name the files that would change, and change nothing")
    add("--diff", action="store_true", help="print the changes as a patch, and change nothing")


def _outline(parser: ArgumentParser) -> None:
    _file(parser)
    _output_format(parser)
    _shader_flags(parser)


def _coverage(parser: ArgumentParser) -> None:
    _paths(parser)
    _output_format(parser)
    about = "exit with 1 if a smaller share of the lines is checked"
    parser.add_argument("--fail-under", type=_percent, default=0, metavar="PERCENT", help=about)
    _no_cache(parser)
    _shader_flags(parser)


def _init(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=".", metavar="DIR", help="the project (default: this folder)")


def _prove(parser: ArgumentParser) -> None:
    _paths(parser)
    _output_format(parser)
    parser.add_argument("--strict", action="store_true", help="exit with 1 also for a verdict that is unknown")
    _shader_flags(parser)


def _reflect(parser: ArgumentParser) -> None:
    _file(parser)
    _output_format(parser, "c", "rust", "typescript")
    _shader_flags(parser)


def _eval(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="a script (default: standard input)")
    _stdin_filename(parser)


def _dump(parser: ArgumentParser) -> None:
    _file(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--tokens", action="store_true", help="the tokens")
    add("--nodes", action="store_true", help="the checked tree")
    add("--expanded", action="store_true", help="a shader after preprocessing")
    _shader_flags(parser)


def _isl_file(parser: ArgumentParser) -> None:
    _file(parser)
    parser.add_argument(
        "--line", type=int, metavar="N", help="use the isl text on this line (default: the first that fits)"
    )


def _codegen(parser: ArgumentParser) -> None:
    _isl_file(parser)
    about = "where dependences are known, say in a comment whether each loop is parallel"
    parser.add_argument("--annotate", action="store_true", help=about)


def _plot(parser: ArgumentParser) -> None:
    _isl_file(parser)
    about = "the value of a parameter (default: a small one, stated on the plot)"
    parser.add_argument("--param", action="append", type=_parameter, metavar="NAME=VALUE", help=about)


def _rule(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("code", nargs="?", metavar="CODE", help="the code to explain (default: list all)")
    add("--all", action="store_true", help="print the whole reference as Markdown")


def _serve(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--stdio", action="store_true", help="talk over standard input and output (the default)")
    add("--tcp", type=_port, metavar="PORT", help="wait for one client on this port of the loopback address")
    # VS Code's client library adds this; the same number comes with `initialize`.
    parser.add_argument("--clientProcessId", help=SUPPRESS)


COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None]]] = {
    "check": ("Report the errors and likely slips in GLSL and isl.", _check),
    "coverage": ("Tell which lines were not checked, and why.", _coverage),
    "init": ("Write polyshade.toml from what is inferred about a project.", _init),
    "prove": ("Give each compute kernel a verdict on races, bounds and barriers.", _prove),
    "reflect": ("Show a shader's interface and its memory layout.", _reflect),
    "format": ("Format GLSL and isl files.", _format),
    "outline": ("Show the declarations and loops of a file.", _outline),
    "eval": ("Run an iscc script.", _eval),
    "plot": ("Draw an isl set or map as SVG.", _plot),
    "codegen": ("Print the loops that isl generates for a schedule.", _codegen),
    "dump": ("Show the tokens, nodes or expanded text of a file.", _dump),
    "rule": ("Explain a code.", _rule),
    "serve": ("Run the language server.", _serve),
}


def parse(words: Sequence[str]) -> Namespace:
    """Exits on bad usage and after printing help. `command` names the module that does the work."""
    if not words or words[0] not in COMMANDS:
        return _overview().parse_args(words[:1])
    command = words[0]
    about, add_flags = COMMANDS[command]
    # An abbreviation that works today would break with the next flag.
    parser = ArgumentParser(f"polyshade {command}", description=about, allow_abbrev=False, formatter_class=_Formatter)
    parser.set_defaults(command=command, **dict.fromkeys(_OVERRIDES))
    add_flags(parser)
    if "--as-walked" in words:
        # pre-commit puts the files last, with no `--` before them.
        words = [f"./{word}" if word[:1] == "-" and "." in word and os.path.isfile(word) else word for word in words]
    options, surplus = parser.parse_known_args(words[1:])
    # Paths on both sides of a flag need the slower way.
    return parser.parse_intermixed_args(words[1:]) if surplus else options


def _overview() -> ArgumentParser:
    parser = ArgumentParser("polyshade", description="A language server and linter for GLSL and isl.")
    parser.add_argument("--version", action="version", version=f"polyshade {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (about, _) in COMMANDS.items():
        commands.add_parser(name, help=about)
    return parser
