"""Measure memory while a class runs one lesson at once on a real hub.

It sets up a scratch hub, which makes Unix accounts and then removes them, so it needs root.
PSS shares out the pages that processes have in common, so it adds up to what the machine spends.
RSS counts them in every process, and is nearer to what a container of one's own would need.
"""

import argparse
import contextlib
import json
import statistics
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import nbformat
import psutil
import requests
import websocket

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from hub.scratch import scratch_hub  # noqa: E402

LESSON = ROOT / "release" / "02_generalised_models" / "03_poisson_regression.ipynb"
PATIENCE_SECONDS = 1200
MIB = 2**20


class Student:
    """Logs in, starts a server and a kernel, and talks to it through the proxy, as Lab does."""

    def __init__(self, url: str, name: str, password: str) -> None:
        self.name, self._headers = name, dict[str, str]()
        account, server = f"{url}/hub/api/users/{name}", f"{url}/user/{name}"
        login = {"username": name, "password": password}
        with requests.Session() as browser:
            form = {"_xsrf": browser.get(f"{url}/hub/login").cookies["_xsrf"], **login}
            browser.post(f"{url}/hub/login", form, allow_redirects=False).raise_for_status()
        token = self._ask("POST", f"{account}/tokens", json={"auth": login}).json()["token"]
        self._headers["Authorization"] = f"token {token}"
        self._ask("POST", f"{account}/server")
        if '"ready": true' not in (progress := self._ask("GET", f"{account}/server/progress").text):
            raise RuntimeError(f"{name}'s server did not start: {progress}")
        self._ask("GET", f"{server}/lab")
        kernel = self._ask("POST", f"{server}/api/kernels").json()["id"]
        self._channels = f"{server.replace('http', 'ws', 1)}/api/kernels/{kernel}/channels"
        self.run(["pass"])

    def _ask(self, method: str, url: str, **options: Any) -> requests.Response:
        response = requests.request(
            method, url, headers=self._headers, timeout=PATIENCE_SECONDS, **options
        )
        response.raise_for_status()
        return response

    def run(self, cells: list[str]) -> None:
        """On a new connection: the server drops one that is left with its pings unanswered."""
        socket = websocket.create_connection(self._channels, PATIENCE_SECONDS, header=self._headers)
        with contextlib.closing(socket):
            for code in cells:
                if (reply := execute(socket, code))["status"] != "ok":
                    raise RuntimeError(f"{self.name}'s kernel failed on\n{code}\n{reply}")


def execute(socket: websocket.WebSocket, code: str) -> Any:
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
    content = {"code": code, "silent": False, "allow_stdin": False}
    message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
    socket.send(json.dumps(message | {"channel": "shell"}))
    while True:
        frame = socket.recv()
        if not socket.connected or not frame:
            raise ConnectionError("The server closed a kernel's connection.")
        # An explorer's pictures arrive as bytes.
        if isinstance(frame, str) and json.loads(frame)["msg_type"] == "execute_reply":
            return json.loads(frame)["content"]


def measure(hub: psutil.Process) -> dict[str, list[Any]]:
    """The memory of the hub and of everything that it started, by kind."""
    kinds: dict[str, list[Any]] = {"kernel": [], "server": [], "hub, proxy and the rest": []}
    for process in [hub, *hub.children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            command = " ".join(process.cmdline())
            kind = "server" if "jupyterhub-singleuser" in command else "hub, proxy and the rest"
            kinds["kernel" if "ipykernel" in command else kind].append(process.memory_full_info())
    return kinds


def total_pss(kinds: dict[str, list[Any]]) -> int:
    return sum(memory.pss for processes in kinds.values() for memory in processes)


def report(title: str, kinds: dict[str, list[Any]]) -> None:
    print(f"\n{title}: {total_pss(kinds) / MIB:.0f} MiB PSS in all")
    print(f"{'MiB':24}{'count':>6}{'median PSS':>12}{'median RSS':>12}{'all PSS':>9}{'all RSS':>9}")
    for kind, processes in kinds.items():
        pss, rss = [each.pss / MIB for each in processes], [each.rss / MIB for each in processes]
        medians = f"{statistics.median(pss):12.0f}{statistics.median(rss):12.0f}"
        print(f"{kind:24}{len(processes):6}{medians}{sum(pss):9.0f}{sum(rss):9.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--lesson", type=Path, default=LESSON)
    arguments = parser.parse_args()
    notebook = nbformat.read(arguments.lesson, as_version=4)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    labels = [f"student-{number + 1:03}" for number in range(arguments.students)]

    with scratch_hub(labels) as (hub, names), hub.running() as process:
        passwords = hub.passwords()
        with ThreadPoolExecutor(4) as pool:
            students = list(pool.map(lambda name: Student(hub.url, name, passwords[name]), names))
        report("Logged in, with empty kernels", measure(process))

        peak, start = 0, time.monotonic()
        with ThreadPoolExecutor(len(students)) as pool:
            runs = [pool.submit(student.run, cells) for student in students]
            while wait(runs, timeout=2).not_done:
                peak = max(peak, total_pss(measure(process)))
        for run in runs:
            run.result()
        seconds, after = time.monotonic() - start, measure(process)
        report(f"After all {len(cells)} cells of {arguments.lesson.name}", after)
        print(f"\nThe highest total sampled was {max(peak, total_pss(after)) / MIB:.0f} MiB PSS.")
        print(f"The lesson took the class {seconds:.0f} s on {psutil.cpu_count()} cores.")


if __name__ == "__main__":
    main()
