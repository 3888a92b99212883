"""An Airflow 3 example: one task for each stage, so that a retry repeats only that stage."""

import datetime

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, chain

SUBMIT = (
    "spark-submit --master spark://HOST:7077 --properties-file conf/standalone.conf "
    "--archives dist/citcc-deps.tar.gz#deps"
)
OPTIONS = (
    "--input hdfs:///crawl/phones --output hdfs:///tags/phones --config conf/settings.toml "
    "--run-id {{ dag_run.run_after | ts_nodash }}"
)

with DAG(
    "citcc", schedule="30 2 * * *", start_date=datetime.datetime(2025, 1, 1), max_active_runs=1
):
    chain(
        *(
            BashOperator(
                task_id=stage,
                bash_command=f"{SUBMIT} jobs/{stage}.py {OPTIONS}",
                cwd="/srv/citcc",
                retries=1,
                retry_delay=datetime.timedelta(minutes=6),  # by then a dead run's lock has lapsed
            )
            for stage in ("learn", "extract", "aggregate", "cluster", "publish")
        )
    )
