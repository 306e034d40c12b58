"""`python -m rmodels` is the `rmodels` command."""

from rmodels.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
