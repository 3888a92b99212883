import pytest


@pytest.fixture(scope="session")
def spark():
    """One real local session, started as `citcc run` starts its own."""
    from citcc.pipeline.session import start_spark

    # Test data is tiny, so more partitions would only add tasks.
    session = start_spark({"spark.sql.shuffle.partitions": "2", "spark.default.parallelism": "2"})
    yield session
    session.stop()


@pytest.fixture
def cli(capsys):
    """Run `citcc` in this process; return its exit status, output and error output."""
    from citcc.cli.app import main

    def call(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return stop.value.code, *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def sample_output(spark, tmp_path_factory):
    """An output folder with one run, `first`, on the bundled sample. Copy it to change it."""
    from tests.pipeline.runs import SAMPLE, citcc_run

    output = tmp_path_factory.mktemp("sample") / "out"
    citcc_run(SAMPLE, output, "--run-id", "first")
    return output
