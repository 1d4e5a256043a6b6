"""The ways in which the command can end."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2  # argparse uses the same code for a bad command line
    GATE_FAILED = 3
    INTERRUPTED = 130


class CommandError(Exception):
    """A failure whose message is all that the user needs to see."""

    exit_code = Exit.FAILED


class InputError(CommandError):
    """The study or a file must be corrected."""

    exit_code = Exit.BAD_INPUT
