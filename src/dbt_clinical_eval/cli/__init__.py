"""The `clinical-eval` command."""

import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from dbt_clinical_eval.cli.arguments import parser
from dbt_clinical_eval.cli.errors import CommandError, Exit


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_args(argv)
    os.environ["DO_NOT_TRACK"] = "1"  # dbt sends usage statistics otherwise
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack some of a study's characters
    try:
        return int(options.command(options))
    except KeyboardInterrupt:
        return _stop("interrupted.", Exit.INTERRUPTED)
    except BrokenPipeError:  # as in `clinical-eval report | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return int(Exit.FAILED)
    except CommandError as error:
        return _stop(str(error), error.exit_code)
    except ModuleNotFoundError as error:
        return _stop(f'{error}. Install it with pip install "dbt-clinical-eval[duckdb]".', Exit.FAILED)
    except Exception as error:
        if options.debug:
            raise
        return _stop(f"{type(error).__name__}: {error}\n(--debug shows where this arose.)", Exit.FAILED)


def _stop(message: str, code: Exit) -> int:
    print(f"clinical-eval: {message}", file=sys.stderr)
    return int(code)
