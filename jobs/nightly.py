"""The whole run, for spark-submit. It takes the options of `citcc run`."""

import sys

from citcc.cli.app import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
