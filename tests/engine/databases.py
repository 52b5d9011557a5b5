"""The four databases, each in its default mode. The two servers are the tests' own, on 127.0.0.1 with a password."""

import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pyarrow as pa
import pymysql
import pytest

ERRORS = (sqlite3.Error, duckdb.Error, psycopg.Error, pymysql.Error)
IS_ROOT = os.name == "posix" and os.geteuid() == 0
START_SECONDS = 60
HOST, PASSWORD = "127.0.0.1", secrets.token_hex()
DUCKDB = duckdb.connect(config={"threads": 1})
# By what pandas takes a column to hold. Any other is text.
SQL_TYPES = {"integer": "BIGINT", "floating": "DOUBLE PRECISION", "mixed-integer-float": "DOUBLE PRECISION"}
SQL_TYPES |= {"boolean": "BOOLEAN", "date": "DATE", "datetime": "TIMESTAMP", "empty": "DOUBLE PRECISION"}


def plain(X):
    """The cells as Python's own values, with None for the missing."""
    cells = X.astype(object).where(X.notna(), None).to_numpy().tolist()
    return [[cell.to_pydatetime() if isinstance(cell, pd.Timestamp) else cell for cell in row] for row in cells]


def quoted(name, quote='"'):
    return quote + name.replace(quote, 2 * quote) + quote


def in_sqlite(expression, X, types=None):
    columns = ", ".join(f"{quoted(name)} {(types or {}).get(name, '')}" for name in X)
    rows = [[str(cell) if hasattr(cell, "year") else cell for cell in row] for row in plain(X)]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({columns})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * X.shape[1])})", rows)
        return [row[0] for row in database.execute(f"SELECT {expression} FROM t ORDER BY rowid")]


def in_duckdb(expression, X, types=None):
    DUCKDB.register("given", pa.table(dict(zip(X, map(list, zip(*plain(X), strict=True)), strict=True))))
    columns = (
        f"{quoted(name)}::{types[name]} AS {quoted(name)}" if name in (types or {}) else quoted(name) for name in X
    )
    return [
        row[0]
        for row in DUCKDB.execute(f"SELECT {expression} FROM (SELECT {', '.join(columns)} FROM given)").fetchall()
    ]


def in_server(connection, expression, X, types=None):
    is_mariadb, rows = isinstance(connection, pymysql.Connection), plain(X)
    columns = []
    for name, cells in zip(X, zip(*rows, strict=True), strict=True):
        kind = (types or {}).get(name) or SQL_TYPES.get(pd.api.types.infer_dtype(cells), "VARCHAR(200)")
        columns.append(
            f"{quoted(name, '`')} {kind}".replace(" TIMESTAMP", " DATETIME") if is_mariadb else f"{quoted(name)} {kind}"
        )
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS t")
        cursor.execute(f"CREATE TEMPORARY TABLE t (row_order INTEGER, {', '.join(columns)})")
        cursor.executemany(
            f"INSERT INTO t VALUES (%s{', %s' * X.shape[1]})", [[at, *row] for at, row in enumerate(rows)]
        )
        cursor.execute(f"SELECT {expression} FROM t ORDER BY row_order")
        return [row[0] for row in cursor.fetchall()]


@dataclass(frozen=True)
class Database:
    dialect: str
    run: Callable  # takes an expression, a DataFrame and any columns' SQL types; returns the expression's values


def installed(name, *folders):
    if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)])):
        return Path(path).resolve()
    report = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return report(f"{name} is not installed, so the SQL cannot be tried in that server.")


@contextmanager
def serving(command, connect, stop, **options):
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log, **options) as server:
        try:
            deadline, connection = time.monotonic() + START_SECONDS, None
            while connection is None:
                try:
                    connection = connect()
                except ERRORS:
                    if server.poll() is not None or time.monotonic() > deadline:
                        log.seek(0)
                        pytest.fail(f"The server did not start:\n{log.read().decode()}")
                    time.sleep(0.1)
            with connection:
                yield connection
        finally:
            server.send_signal(stop)


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def postgresql(folder):
    server = installed("postgres", *sorted(Path("/usr/lib/postgresql").glob("*/bin")))
    options = {"cwd": folder, "user": "nobody" if IS_ROOT else None}  # it refuses to run as root
    Path(folder, "password").write_text(PASSWORD)
    if IS_ROOT:
        shutil.chown(folder, "nobody")
        shutil.chown(Path(folder, "password"), "nobody")
    flags = ["-U", "tests", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
    subprocess.run([server.with_name("initdb"), *flags, "data"], check=True, capture_output=True, **options)
    port = free_port()

    def connect():
        return psycopg.connect(
            host=HOST, port=port, user="tests", password=PASSWORD, dbname="postgres", autocommit=True
        )

    return serving(
        [server, "-D", "data", "-F", "-h", HOST, "-p", str(port), "-k", ""], connect, signal.SIGINT, **options
    )


def mariadb(folder):
    server, setup = installed("mariadbd", "/usr/sbin"), Path(folder, "setup.sql")
    flags = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M", "--skip-name-resolve"]
    flags += ["--user=root"] if IS_ROOT else []
    subprocess.run([installed("mariadb-install-db"), *flags, "--skip-test-db"], check=True, capture_output=True)
    setup.write_text(f"CREATE DATABASE tests;\nGRANT ALL ON tests.* TO tests@'{HOST}' IDENTIFIED BY '{PASSWORD}';\n")
    port = free_port()
    flags += [f"--bind-address={HOST}", f"--port={port}", f"--socket={folder}/socket", f"--init-file={setup}"]
    flags += ["--character-set-server=utf8mb4", "--collation-server=utf8mb4_general_ci"]  # as Debian sets it up

    def connect():
        return pymysql.connect(host=HOST, port=port, user="tests", password=PASSWORD, database="tests", autocommit=True)

    return serving([server, *flags], connect, signal.SIGTERM)


@contextmanager
def opened(dialect):
    if dialect in ("sqlite", "duckdb"):
        yield Database(dialect, in_sqlite if dialect == "sqlite" else in_duckdb)
        return
    start = postgresql if dialect == "postgresql" else mariadb
    with tempfile.TemporaryDirectory(prefix="glasswood-") as folder, start(folder) as connection:
        yield Database(dialect, lambda *arguments: in_server(connection, *arguments))
