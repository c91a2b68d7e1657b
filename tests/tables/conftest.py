"""`make` builds the same data in each frame library, so that one suite covers them all."""

import dask
import dask.dataframe as dd
import duckdb
import ibis
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest


def to_dask(arrow):
    with dask.config.set({"dataframe.convert-string": False}):  # Or it turns dates into text.
        return dd.from_pandas(arrow.to_pandas(), npartitions=2)


EAGER = {
    "pandas": lambda arrow: arrow.to_pandas(),
    "pandas-arrow": lambda arrow: arrow.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_arrow,
    "arrow": lambda arrow: pa.concat_tables([arrow[:1], arrow[1:]]),
}
LAZY = {
    "polars-lazy": lambda arrow: pl.from_arrow(arrow).lazy(),
    "duckdb": duckdb.from_arrow,
    "dask": to_dask,
    "ibis": ibis.memtable,
}
SPARK = pytest.param("spark", marks=pytest.mark.spark)


@pytest.fixture(scope="session")
def spark():
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[1]")
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": "1",
    }
    session = builder.config(map=settings).getOrCreate()
    yield session
    session.stop()


def maker(request):
    name = request.param
    convert = request.getfixturevalue("spark").createDataFrame if name == "spark" else (EAGER | LAZY)[name]
    return lambda columns: convert(pa.table(columns))


@pytest.fixture(params=[*EAGER, *LAZY, SPARK])
def make(request):
    return maker(request)


@pytest.fixture(params=list(EAGER))
def make_eager(request):
    return maker(request)
