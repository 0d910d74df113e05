"""The errors that a user can mend. The command line prints them without a traceback."""

from importlib.util import find_spec


class InputError(ValueError):
    """A file, setting or argument is not what was expected. The message says how to mend it."""


class MissingExtraError(ImportError):
    """A feature needs packages that come with one of the extras."""


def require_extra(extra: str, *modules: str, feature: str) -> None:
    """Raise unless `modules`, which the extra installs, can be imported."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f"{feature} needs {' and '.join(missing)}. Install the '{extra}' extra: "
            f'pip install "xlmrsa_spacy[{extra}]", or pip install ".[{extra}]" in a clone.'
        )


def check_share(setting: str, value: float) -> float:
    """Return `value`, which must lie between 0 and 1."""
    if not 0 <= value <= 1:
        raise InputError(f"{setting} is {value}; give a number from 0 to 1.")
    return value
