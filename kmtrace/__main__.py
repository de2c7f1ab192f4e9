"""The `kmtrace` program, which `python -m kmtrace` also runs."""

import gc


def launch() -> None:
    """Run the command line, and exit with status 130 if Ctrl-C comes while it is loading."""
    # Imports make many objects and no garbage. Collecting less often, and not at all on the way
    # out, saves a tenth of a small run.
    gc.set_threshold(100_000)
    try:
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
