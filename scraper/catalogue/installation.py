"""The command that adds an extra to this installation, however it was made."""

import json
import os
import shlex
import subprocess
import sys
import tomllib
from importlib.metadata import Distribution, distribution
from pathlib import Path

_NAME = "faculty-scraper"


def install_command(extra: str, prefix: Path | None = None, package: Distribution | None = None) -> str:
    """Return a command that works in any folder. `prefix` is the environment, and `package` is our package in it."""
    prefix, package = prefix or Path(sys.prefix), package or distribution(_NAME)
    needs = [each.partition(";")[0].strip() for each in package.requires or () if _is_for(extra, each)]
    if (prefix / "pipx_metadata.json").exists():
        words = ["pipx", "inject", prefix.name, *needs]
    elif (receipt := prefix / "uv-receipt.toml").exists():
        words = ["uv", "tool", "install", "--force", _with_extra(extra, receipt, package)]
    elif (prefix / "installed").exists() and (prefix.parent / "Makefile").exists():
        words = ["make", "-C", str(prefix.parent), extra]
    elif (package.read_text("INSTALLER") or "").strip() == "uv":
        words = ["uv", "pip", "install", "--python", sys.executable, *needs]
    else:
        words = [sys.executable, "-m", "pip", "install", *needs]
    return " ".join(map(_quoted, words))


def _is_for(extra: str, requirement: str) -> bool:
    return requirement.replace('"', "'").endswith(f"extra == '{extra}'")


def _with_extra(extra: str, receipt: Path, package: Distribution) -> str:
    """Return our requirement with its source and all its extras, since uv rebuilds a tool's environment."""
    asked = tomllib.loads(receipt.read_text(encoding="utf-8")).get("tool", {}).get("requirements", [])
    extras = {extra, *(other for each in asked if each.get("name") == _NAME for other in each.get("extras", ()))}
    source = json.loads(package.read_text("direct_url.json") or "{}")
    version_control = f"{source['vcs_info']['vcs']}+" if "vcs_info" in source else ""
    return f"{_NAME}[{','.join(sorted(extras))}]" + (f" @ {version_control}{source['url']}" if source else "")


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    return f'"{word}"' if set(word) & set("<>") else subprocess.list2cmdline([word])
