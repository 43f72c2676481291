"""The entry point of the `faculty` command. `python -m scraper` runs it where the script isn't on the PATH."""

import gc
import sys


def run() -> None:
    try:
        from scraper.launch.process import prepare_process

        prepare_process()
        from scraper.cli import main

        main(prog_name="faculty")
    except KeyboardInterrupt:  # before Click can handle it
        sys.exit(1)
    finally:
        # After a Ctrl-C inside generated code, as in a dataclass, `python -m` ends by the signal. This clears that.
        exec("")
        gc.freeze()  # skips the slow garbage collection at exit


if __name__ == "__main__":
    run()
