"""The `xlmrsa` command.

Each module of this package is one command: `fit_culture.py` defines `fit_culture`, which
becomes `xlmrsa fit-culture` once `COMMANDS` lists it. A module whose name starts with an
underscore is shared by commands. All are imported at start-up, so each imports heavy libraries
inside its function.
"""

import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperCommand

from ..errors import InputError, MissingExtraError
from ..models.backend.onednn_cache import limit_onednn_cache
from ._signals import exit_on_signals

COMMANDS = {
    "Use": ("analyze", "report", "topics"),
    "Data": ("prelabel", "convert", "assemble", "augment"),
    "Train": ("finetune", "train", "teach", "average", "prune", "finish"),
    "Evaluate": ("evaluate", "cross_validate", "compare", "compare_languages"),
    "Culture": ("groups", "fit_culture", "label_shifts"),
}
SHORT_OPTIONS = {"--output": "-o"}


class _Command(TyperCommand):
    """Gives an option the same short form in every command."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        for option in self.params:
            short = SHORT_OPTIONS.get(option.opts[0])
            if short and short not in option.opts:
                option.opts.append(short)


def build_app() -> typer.Typer:
    """The command with all of its subcommands."""
    app = typer.Typer(
        name="xlmrsa", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback(help="Aspect-based sentiment analysis of reviews, in many languages.")(
        lambda: None
    )
    for heading, names in COMMANDS.items():
        for name in names:
            command = getattr(import_module(f"{__name__}.{name}"), name)
            app.command(cls=_Command, rich_help_panel=heading)(command)
    return app


def main(args: list[str] | None = None) -> None:
    """Run the command. An error that the user can mend is one line and exit status 1."""
    limit_onednn_cache()
    try:
        with exit_on_signals():
            build_app()(args, prog_name="xlmrsa")
    except (InputError, MissingExtraError, OSError) as error:
        sys.exit(f"Error: {error}")
