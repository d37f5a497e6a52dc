"""Install the hub, its proxy and the course's package, where every account can run them."""

import shutil
import subprocess
from pathlib import Path

from layout import Layout

PROXY = "configurable-http-proxy@5.3.0"
_HERE = Path(__file__).resolve().parent
_SERVICE = """\
[Unit]
Description=JupyterHub for linklab
After=network.target

[Service]
ExecStart="{hub.programs}/jupyterhub" "--config={hub.config}"
Restart=on-failure
# One kernel that runs out of memory must not stop the class.
OOMPolicy=continue

[Install]
WantedBy=multi-user.target
"""


def check_tools(hub: Layout, python: Path) -> None:
    probe = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"
    if not _anyone_can([python, "-c", probe]):
        raise ValueError(
            f"{python} must be Python 3.11 or later, with venv (Debian's python3-venv), "
            "and open to every account. Name another with --python."
        )
    above = next(folder for folder in hub.root.parents if folder.exists())
    if not _anyone_can(["test", "-x", above]):
        raise ValueError(f"Students cannot enter {above}. Choose another --folder.")
    recent_node = ["node", "-e", "process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)"]
    if not shutil.which("npm") or subprocess.run(recent_node).returncode:
        raise ValueError("The hub's proxy needs Node.js 20 or later, with npm.")


def _anyone_can(command: list[str | Path]) -> bool:
    done = subprocess.run(["runuser", "-u", "nobody", "--", *command], capture_output=True, cwd="/")
    return done.returncode == 0


def install(hub: Layout, clone: Path, python: Path) -> None:
    """pip builds the clone's wheel, which holds the student edition and no key."""
    hub.installed.unlink(missing_ok=True)
    npm = ["npm", "install", "--loglevel=error", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run([*npm, f"--prefix={hub.proxy}", PROXY], check=True)
    # A service's PATH may not lead to this Node.js.
    node = hub.proxy / "node"
    node.unlink(missing_ok=True)
    node.symlink_to(str(shutil.which("node")))

    subprocess.run([python, "-m", "venv", hub.environment], check=True)
    pip = [str(hub.programs / "pip"), "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--constraint=constraints.txt", ".[hub]"], cwd=clone, check=True)
    # Students cannot write bytecode here. This uses every core and skips the libraries' tests,
    # unlike pip; like pip, it passes over a file that does not compile.
    compile_all = ["-m", "compileall", "-qq", "-j0", "-x", r"site-packages/.*/tests/"]
    subprocess.run([hub.programs / "python", *compile_all, hub.environment / "lib"])
    hub.installed.touch()


def configure(hub: Layout) -> None:
    shutil.copyfile(_HERE / "jupyterhub_config.py", hub.config)
    hub.service.write_text(_SERVICE.format(hub=hub))
    for role, target in [
        ("everyone", hub.environment / "etc" / "jupyter"),
        ("student", hub.jupyter / "student"),
        ("instructor", hub.jupyter / "instructor"),
    ]:
        # File by file, as the clone's modes may keep students out.
        source = _HERE / "jupyter" / role
        for file in [*source.rglob("*.json"), *source.rglob("*.py")]:
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
