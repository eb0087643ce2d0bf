"""Where a hook runner or a workflow can get deflint from. It has no address of its own to assume."""

from __future__ import annotations

import json
import os
import re
import subprocess
from importlib import metadata
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from deflint.base.errors import UsageError
from deflint.base.values import quote

PLACEHOLDER_REPO = "https://github.com/OWNER/deflint"
PLACEHOLDER_REV = "REVISION"
PLACEHOLDER_MARK = "deflint placeholder: replace it"


class Origin(NamedTuple):
    repo: str = PLACEHOLDER_REPO
    rev: str = PLACEHOLDER_REV

    @property
    def is_local(self) -> bool:
        return _is_local(self.repo)

    @property
    def action(self) -> str | None:
        """What a workflow `uses`, which only a repository on GitHub can be."""
        match = re.fullmatch(r"(?:\w+://)?(?:[\w.-]+@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?", self.repo)
        return f"{match[1]}@{self.rev}" if match else None


def find_origin(repo: str | None, rev: str | None) -> Origin:
    """The options, completed from the installation. What neither gives is a placeholder."""
    for option, value in (("--repo", repo), ("--rev", rev)):
        if value is not None and (not value.strip() or not value.isprintable()):
            raise UsageError(f"{option} must be one line of text, not {quote(value)}")
    if repo and os.path.isdir(repo):
        return Origin(os.path.abspath(repo), rev or _git(repo, "rev-parse", "HEAD") or PLACEHOLDER_REV)
    if repo and rev:
        return Origin(_without_credentials(repo), rev)
    installed = _installed()
    if repo and _without_credentials(repo).removesuffix(".git") != installed.repo.removesuffix(".git"):
        return Origin(_without_credentials(repo))
    return installed._replace(rev=rev or installed.rev)


def _installed() -> Origin:
    """Installers record a git URL or a folder in direct_url.json (PEP 610)."""
    try:
        record = json.loads(metadata.distribution("deflint").read_text("direct_url.json") or "{}")
        if "subdirectory" in record:  # Hook runners and GitHub look only at the top of a repository.
            return Origin()
        if record.get("vcs_info", {}).get("vcs") == "git":
            return Origin(_without_credentials(record["url"]), record["vcs_info"]["commit_id"])
        if "dir_info" in record:
            return _of_clone(url2pathname(urlsplit(record["url"]).path))
    except (metadata.PackageNotFoundError, ValueError, LookupError):
        pass
    return Origin()


def _of_clone(folder: str) -> Origin:
    """The remote that a clone was made from, if that has its commit; otherwise the clone itself."""
    if not (commit := _git(folder, "rev-parse", "HEAD")):
        return Origin()
    remote = _git(folder, "remote", "get-url", "origin")
    is_pushed = _git(folder, "for-each-ref", "--contains", commit, "refs/remotes/origin")
    return Origin(_without_credentials(remote) if remote and is_pushed and not _is_local(remote) else folder, commit)


def _git(folder: str, *arguments: str) -> str:
    """Empty unless the folder is the top of a repository and git answers."""
    command = ["git", "--git-dir", os.path.join(folder, ".git"), *arguments]
    try:
        return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout.strip()
    except (OSError, ValueError, subprocess.CalledProcessError):
        return ""


def _is_local(repo: str) -> bool:
    return repo.startswith("file:") or os.path.isabs(repo) or ":" not in repo


def _without_credentials(url: str) -> str:
    """The URL goes into a file that is committed. The user name of an SSH address is no secret."""
    return re.sub(r"^(https?://)[^/]*@", r"\1", url.removeprefix("git+"))
