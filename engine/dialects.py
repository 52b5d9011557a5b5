"""The dialects of SQL. Menus and flags list them from `DIALECTS`, so nothing slow is imported here."""

from dataclasses import dataclass

from .arguments import check_choice


@dataclass(frozen=True)
class Dialect:
    """How one database, in its default mode, is to read a cell as a model does. In a template, {0} is the operand."""

    name: str
    title: str
    text: str  # any cell, as the database prints it
    number: str  # a number or its text, as a double that is NULL in place of NaN
    timestamp: str  # ISO text, as something that compares with ISO text
    date_parts: dict[str, str]  # of a timestamp, by name. The week starts on Sunday, at 0
    error: str  # a condition that raises an error, unless its message is NULL
    malformed: str | None = None  # whether a cell is text that `number` would misread without an error
    narrow: str | None = None  # whether a cell is a float32 that prints otherwise than {1}, its value
    exact: str = "{0}"  # text that equals no text but its own
    double: str = "{0}"  # a literal that has an exponent
    quote: str = '"'
    nul: str = "' || chr(0) || '"  # within a literal
    escapes_backslash: bool = False
    charset: str = ""  # goes before a literal that is not ASCII
    # A float32 is read from its text, so that 0.2 is not 0.200000003. SQLite has none, and prints only 15 digits.
    reads_numbers_as_text: bool = True


_EXTRACTED = {
    "month": "EXTRACT(MONTH FROM {0})",
    "weekday": "EXTRACT(DOW FROM {0})",
    "day": "EXTRACT(DAY FROM {0})",
    "hour": "EXTRACT(HOUR FROM {0})",
}
_STRFTIME = {
    part: f"CAST(strftime('%{letter}', {{0}}) AS INTEGER)" for part, letter in zip(_EXTRACTED, "mwdH", strict=True)
}

STANDARD = Dialect(
    "standard",
    "Standard SQL",
    text="CAST({0} AS VARCHAR)",
    number="CAST({0} AS DOUBLE PRECISION)",
    timestamp="REPLACE({0}, 'T', ' ')",
    date_parts={
        "month": "CAST(SUBSTR({0}, 6, 2) AS INTEGER)",
        "weekday": _STRFTIME["weekday"].format("DATE({0})"),
        "day": "CAST(SUBSTR({0}, 9, 2) AS INTEGER)",
        "hour": "CAST(SUBSTR({0} || ' 00', 12, 2) AS INTEGER)",
    },
    error="ABS(CAST({0} AS BIGINT) - 9223372036854775807 - 1) = 0",  # SQLite casts words to 0, and then overflows
    malformed="TRIM(CAST({0} AS VARCHAR), '0123456789.+-eE ') <> ''",
    narrow="ABS(CAST(CAST({0} AS VARCHAR) AS DOUBLE PRECISION) - {1}) * 1e13 > ABS({1})",
    nul="' || char(0) || '",
    reads_numbers_as_text=False,
)
SQLITE = Dialect(
    "sqlite",
    "SQLite",
    text="CAST({0} AS TEXT)",
    number="CAST({0} AS REAL)",
    timestamp="datetime({0})",
    date_parts=_STRFTIME,
    error="json_extract('null', {0})",
    malformed="CAST({0} AS NUMERIC) <> {0}",
    quote="`",  # an unknown name in double quotes would be taken for text
    nul=STANDARD.nul,
    reads_numbers_as_text=False,
)
DUCKDB = Dialect(
    "duckdb",
    "DuckDB",
    text="{0}::VARCHAR",
    number="NULLIF({0}::DOUBLE, 'NaN')",
    timestamp="{0}::TIMESTAMP",
    date_parts=_EXTRACTED,
    error="{0}::INTEGER = 0",
)
POSTGRESQL = Dialect(
    "postgresql",
    "PostgreSQL",
    text="{0}::text",
    number="NULLIF({0}::float8, 'NaN')",
    timestamp="{0}::timestamp",
    date_parts=_EXTRACTED,
    error="{0}::integer = 0",
    double="{0}::float8",
)
MYSQL = Dialect(
    "mysql",
    "MySQL or MariaDB",
    text="CONVERT({0} USING utf8mb4)",
    number="({0} + 0e0)",
    timestamp="CAST({0} AS DATETIME)",
    date_parts=_EXTRACTED | {"weekday": "(DAYOFWEEK({0}) - 1)"},
    error="EXP(1000 * LENGTH({0})) = 0",
    malformed="{0} NOT REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'",
    exact="CAST({0} AS BINARY)",  # its collations ignore case, accents and trailing spaces
    quote="`",
    nul="\\0",
    escapes_backslash=True,
    charset="_utf8mb4",  # or a client that was left at Latin-1 would garble it
)

DIALECTS = {dialect.name: dialect for dialect in (STANDARD, SQLITE, DUCKDB, POSTGRESQL, MYSQL)}
DIALECT_NAMES = DIALECTS | {"mariadb": MYSQL}


def dialect_named(name: object) -> Dialect:
    return DIALECT_NAMES[check_choice("dialect", name, DIALECT_NAMES)]
