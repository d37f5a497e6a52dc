"""A learner's visit to an installed linklab. `test_wheel.py` runs it in a network namespace."""

import fcntl
import json
import os
import socket
import struct
import sys
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect
from study.course import answer_lab
from support.browser import chromium, free_port, new_page, run_all, serving
from support.notebooks import read

SET_INTERFACE_FLAGS, UP = 0x8914, 1


def visit(linklab):
    assert Path("/proc/net/route").read_text().count("\n") <= 1, "there is a route out"
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    command = [linklab, "start", "--no-browser", f"--port={port}", "--IdentityProvider.token=t"]
    not_activated = os.environ | {"PATH": os.defpath}
    with serving(command, f"{address}/api", env=not_activated), chromium() as browser:
        page, requested = new_page(browser), []
        page.context.on("request", lambda request: requested.append(request.url))
        page.on("websocket", lambda connection: requested.append(connection.url))
        page.goto(f"{address}/?token=t")
        expect(page.locator(".jp-Notebook h1")).to_contain_text("From a score to a probability")
        settings = json.loads(page.locator("#jupyter-config-data").text_content())
        assert not settings["extensionManager"]["can_install"]
        assert settings["news"] == {"disabled": True}

        path = Path("linklab-course/01_logit_probit/lab.ipynb")
        answer_lab(path)
        lab = read(path)
        lab.cells.append(nbformat.v4.new_code_cell("!linklab reset drills"))
        nbformat.write(lab, path)
        page.goto(f"{address}/lab/workspaces/lab/tree/01_logit_probit/lab.ipynb")
        expect(page.locator(".jp-Notebook h1")).to_contain_text("Lab 1")
        run_all(page)
        card = page.locator(".linklab-score-card")
        expect(card.locator("tr").last).to_contain_text("100 of 100")
        expect(page.locator(".jp-OutputArea").last).to_contain_text("drills.ipynb is as new")

        page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTo(0, 600)")
        expect(page.locator("mjx-container:visible").first).to_be_visible()
        explorer = page.locator(".linklab-explorer").first
        before = explorer.get_by_role("status").inner_text()
        explorer.get_by_role("slider").first.press("ArrowRight")
        expect(explorer.get_by_role("status")).not_to_have_text(before)
        page.wait_for_function("document.querySelector('.linklab-explorer img').naturalWidth > 0")
    hosts = {urlsplit(url).netloc for url in requested if not url.startswith(("blob:", "data:"))}
    assert hosts == {f"127.0.0.1:{port}"}, hosts


if __name__ == "__main__":
    visit(sys.argv[1])
