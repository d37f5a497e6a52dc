"""Where a hub keeps things, and what it remembers from one run of the set-up to the next."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Settings:
    """Read by `jupyterhub_config.py`."""

    instructor: str = ""
    students: list[str] = field(default_factory=list)
    url: str = "http://127.0.0.1:8000"
    certificate: str = ""
    key: str = ""


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.environment = root / "env"
        self.programs = self.environment / "bin"
        self.proxy = root / "proxy"
        self.jupyter = root / "jupyter"
        self.exchange = root / "exchange"
        self.homes = root / "home"
        self.service = root / "linklab-hub.service"
        self.private = root / "private"
        self.config = self.private / "jupyterhub_config.py"
        self.passwords = self.private / "passwords.csv"
        self.installed = self.private / "installed"
        self._settings = self.private / "settings.json"

    def read_settings(self) -> Settings:
        if self._settings.exists():
            return Settings(**json.loads(self._settings.read_bytes()))
        # A folder's homes decide which accounts are the hub's, so it must start with none.
        if self.root.exists() and any(path != self.private for path in self.root.iterdir()):
            raise ValueError(f"{self.root} is neither empty nor a hub. Choose another --folder.")
        return Settings()

    def write_settings(self, settings: Settings) -> None:
        """In one step, as a running hub reads them at every login."""
        make_folder(self.root, 0o755)
        make_folder(self.private, 0o700)
        partial = self._settings.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(settings), indent=1))
        partial.replace(self._settings)


def make_folder(path: Path, mode: int) -> None:
    path.mkdir(mode, parents=True, exist_ok=True)
    path.chmod(mode)
