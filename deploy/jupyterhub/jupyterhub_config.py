"""The hub's configuration. `set_up.py` copies it to `private/`, beside the settings it reads."""

import json
from pathlib import Path
from typing import Any

from jupyterhub.auth import PAMAuthenticator
from jupyterhub.spawner import Spawner
from jupyterhub.utils import random_port

PRIVATE = Path(__file__).resolve().parent
ROOT = PRIVATE.parent


def read_settings() -> Any:
    """Read at each use, so that a changed roster needs no restart."""
    return json.loads((PRIVATE / "settings.json").read_bytes())


def members() -> list[str]:
    settings = read_settings()
    return [settings["instructor"], *settings["students"]]


class RosterAuthenticator(PAMAuthenticator):  # type: ignore[misc]
    """Admits the instructor and the roster, by their Unix passwords."""

    async def authenticate(self, handler: Any, data: dict[str, str]) -> Any:
        name = self.normalize_username(data["username"])
        # PAM is not asked about other accounts, so nobody can try root's password here.
        if not self.check_allowed(name):
            return None
        return await super().authenticate(handler, data | {"username": name})

    def check_allowed(self, username: str, authentication: Any = None) -> bool:
        return username in members()

    async def refresh_user(self, user: Any, handler: Any = None) -> bool:
        """Ends the login of a student who has left the roster."""
        return self.check_allowed(user.name)


def role_folder(spawner: Spawner) -> str:
    is_instructor = spawner.user.name == read_settings()["instructor"]
    return str(ROOT / "jupyter" / ("instructor" if is_instructor else "student"))


c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.JupyterHub.bind_url = read_settings()["url"]
c.JupyterHub.ssl_cert = read_settings()["certificate"]
c.JupyterHub.ssl_key = read_settings()["key"]
c.JupyterHub.hub_bind_url = f"http://127.0.0.1:{random_port()}"
c.JupyterHub.cookie_secret_file = str(PRIVATE / "cookie_secret")
c.JupyterHub.db_url = f"sqlite:///{PRIVATE / 'jupyterhub.sqlite'}"

c.ConfigurableHTTPProxy.api_url = f"http://127.0.0.1:{random_port()}"
c.ConfigurableHTTPProxy.pid_file = str(PRIVATE / "proxy.pid")
c.ConfigurableHTTPProxy.command = [
    str(ROOT / "proxy" / "node"),
    str(ROOT / "proxy" / "node_modules" / ".bin" / "configurable-http-proxy"),
]

# Nobody is an administrator: one could start a server as any account on the machine.
c.JupyterHub.authenticator_class = RosterAuthenticator
c.Authenticator.any_allow_config = True
c.Authenticator.refresh_pre_spawn = True
c.Authenticator.delete_invalid_users = True

c.Spawner.cmd = [str(ROOT / "env" / "bin" / "jupyterhub-singleuser")]
# A whole class logs in at the start of a lesson.
c.Spawner.http_timeout = 300
c.Spawner.environment = {
    "PATH": f"{ROOT / 'env' / 'bin'}:/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    "JUPYTER_CONFIG_PATH": role_folder,
    # The fits are small, and a thread for every core in every kernel only slows a class down.
    "OMP_NUM_THREADS": "1",
}
