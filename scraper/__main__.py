"""`python -m scraper` is the `faculty` command, for where its script isn't on the PATH."""

from scraper.cli import main

if __name__ == "__main__":
    main(prog_name="faculty")
