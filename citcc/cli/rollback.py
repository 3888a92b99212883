"""`citcc rollback`."""

from typing import Annotated

import typer


def rollback(
    output: Annotated[str, typer.Argument(metavar="DIR", help="The folder that holds the runs.")],
    run: Annotated[
        str | None, typer.Argument(help="A finished run; by default the current run's parent.")
    ] = None,
) -> None:
    """Make an earlier run current, or one that the guard held back."""
    from citcc.pipeline.hadoop import Files
    from citcc.pipeline.output import Output
    from citcc.pipeline.rollback import roll_back
    from citcc.pipeline.session import command_session

    with command_session() as spark:
        files = Files(spark)
        print(f"{roll_back(Output(files, files.qualify(output)), run)} is now current")
