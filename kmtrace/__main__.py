"""The `kmtrace` program, which `python -m kmtrace` also runs."""

import gc
import os
import sys


def launch() -> None:
    """Run the command line, and exit with status 130 if Ctrl-C comes while it is loading."""
    # Imports make many objects and no garbage. Collecting less often, and not at all on the way
    # out, saves a tenth of a small run.
    gc.set_threshold(100_000)
    try:
        if sys.argv[1:3] in (["math", "derivative"], ["math", "limit"]):
            from kmtrace.math.worker import start_helper

            os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's idle threads would slow the helper
            start_helper()  # SymPy takes as long to import as all the rest
        from kmtrace.cli.main import main
        from kmtrace.cli.streams import standard_streams

        with standard_streams():
            # On Windows, click would take the answer "2*x" for a pattern of file names.
            main(prog_name="kmtrace", windows_expand_args=False)
    except KeyboardInterrupt:  # before the command line was ready to catch it
        raise SystemExit(130) from None
    finally:
        gc.freeze()


if __name__ == "__main__":
    launch()
