"""Drive JupyterLab in a real Chromium."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request

import psutil
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium():
    names = [os.environ.get("LINKLAB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, width=1400, height=1000):
    page = browser.new_context(viewport={"width": width, "height": height}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


@contextlib.contextmanager
def serving(command, url, **options):
    """Run a server until the block ends, then end it and the processes that it started."""
    with tempfile.TemporaryFile("w+") as log:
        server = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT, **options)
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not _answers(url):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"the server did not start:\n{log.read()}")
                time.sleep(0.2)
            yield server
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [server, *server.children(recursive=True)]
                server.terminate()
                for survivor in psutil.wait_procs(family, timeout=5)[1]:
                    survivor.kill()


def _answers(url):
    try:
        urllib.request.urlopen(url, timeout=5).close()
    except OSError:
        return False
    return True


@contextlib.contextmanager
def jupyterlab(folder):
    """Serve a folder, with settings of its own. Yields a function from a path to its address."""
    port, token = free_port(), secrets.token_hex(8)
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--port={port}"),
        *("--ip=127.0.0.1", f"--IdentityProvider.token={token}", "--expose-app-in-browser"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
    ]
    with (
        tempfile.TemporaryDirectory() as settings,
        serving(
            command,
            f"http://127.0.0.1:{port}/api",
            cwd=folder,
            env=os.environ | {"JUPYTER_CONFIG_DIR": settings, "JUPYTER_RUNTIME_DIR": settings},
        ),
    ):
        yield lambda path: f"http://127.0.0.1:{port}/lab/tree/{path}?token={token}&reset"


def run_all(page):
    """Run every cell of the open notebook from the menu, and wait for the last."""
    expect(page.locator(".jp-Notebook-ExecutionIndicator:visible")).to_have_attribute(
        "data-status", "idle"
    )
    page.locator(".jp-Notebook:visible .jp-InputPrompt:visible").first.click()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
    page.wait_for_function(
        """() => {
            const prompts = [...document.querySelectorAll('.jp-CodeCell .jp-InputPrompt')];
            const text = prompts.map(prompt => prompt.textContent).join('');
            const indicator = document.querySelector('.jp-Notebook-ExecutionIndicator');
            return /\\d/.test(text) && !text.includes('*') && indicator.dataset.status === 'idle';
        }"""
    )
