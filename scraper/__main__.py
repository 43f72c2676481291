"""The start of the `faculty` command. `python -m scraper` runs it too, for where its script isn't on the PATH."""

import gc
import sys


def run() -> None:
    try:
        from scraper.launch.process import prepare_process

        prepare_process()
        from scraper.cli import main

        main(prog_name="faculty")
    except KeyboardInterrupt:  # before Click is there to take it
        sys.exit(1)
    finally:
        gc.freeze()  # or the interpreter's exit would look for garbage in all that we loaded


if __name__ == "__main__":
    run()
