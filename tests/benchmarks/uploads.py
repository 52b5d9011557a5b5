"""The server's memory as a visitor keeps replacing a table: `python -m tests.benchmarks.uploads [MB [N]]`."""

import sys
import time

import psutil

from tests.benchmarks.client import Client
from tests.benchmarks.tables import generated
from tests.browser.driver import server_process

SETTLING_SECONDS = 2


def table_of(megabytes):
    """A CSV file of about this size."""

    def csv(n_rows):
        X, y = generated("mixed", n_rows)
        return X.assign(target=y).to_csv(index=False).encode()

    return csv(megabytes * 2**20 * 1000 // len(csv(1000)))


def main(megabytes=64, n_uploads=20):
    content, held = table_of(megabytes), []
    with server_process() as (url, pid), Client(url) as client:
        client.open("data")
        for number in range(1, n_uploads + 1):
            # Another name for the first column makes it another table.
            assert f"table{number}.csv" in client.upload(f"table{number}.csv", b"v%d" % number + content).text
            time.sleep(SETTLING_SECONDS)
            held.append(psutil.Process(pid).memory_info().rss / 2**20)
            print(f"After upload {number} of {len(content) / 2**20:.0f} MB: {held[-1]:,.0f} MB", flush=True)
    print(f"The last is {held[-1] / held[1]:.2f} times the second, and the greatest {max(held) / held[1]:.2f} times.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
