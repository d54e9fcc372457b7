"""Installs a plugin from a catalogue or a file. An installed version stays until the new one has loaded."""

import hashlib
import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from bridge.errors import DeskhandError
from bridge.extensions.plugins import errors
from bridge.extensions.plugins.catalogue import BUILT_IN, listings_at
from bridge.extensions.plugins.code import PluginCode
from bridge.extensions.plugins.fetching import MOST_BYTES, fetch, is_address
from bridge.extensions.plugins.installed import InstalledPlugins
from bridge.job import Job
from bridge.language import Text, size
from bridge.protocol.extensions import Catalogue, Listing, Review
from bridge.settings.values import Settings
from bridge.workspace.folder import check_name


class Installer:
    def __init__(self, plugins: InstalledPlugins, settings: Settings, job: Job) -> None:
        self._plugins, self._settings, self._job = plugins, settings, job

    def catalogue(self) -> Catalogue:
        """The plugins on offer. Where both list a name, the chosen index overrides the built-in one."""
        listings, problem = listings_at(str(BUILT_IN), self._settings, self._job), None
        try:
            if chosen := self._settings.plugin_index:
                listings += listings_at(chosen, self._settings, self._job)
        except DeskhandError as error:
            problem = error.text
        return Catalogue(
            listings=list({one.name: self._with_install_state(one) for one in listings}.values()), problem=problem
        )

    def listing_of(self, file: Path) -> Listing:
        name = file.name.partition("-")[0] if file.suffix.lower() == ".whl" else file.stem
        if not file.is_file():
            raise errors.NotAPlugin(name=file)
        sha256 = hashlib.sha256(fetch(str(file), self._settings, self._job)).hexdigest()
        title, nothing = Text(name, name), Text("", "")
        return Listing(name=name, title=title, description=nothing, version="", location=str(file), sha256=sha256)

    def review(self, listing: Listing) -> Review:
        with self._unpacked(listing) as code:
            return self._plugins.review(code)

    def install(self, listing: Listing) -> None:
        with self._unpacked(listing) as code:
            approval = self._plugins.inspect(code, code.digest(), self._job)
            self._plugins.set_aside(code.name)
            code.path.rename(self._plugins.folder / code.path.name)
        origin = {"installed_sha256": listing.sha256, "is_from_a_catalogue": listing.is_in_a_catalogue}
        self._plugins.keep(code.name, approval.but(version=listing.version, **origin))

    def _with_install_state(self, listing: Listing) -> Listing:
        approval = self._plugins.approvals.get(listing.name)
        if not (approval and self._plugins.has(listing.name)):
            return listing
        if not approval.is_from_a_catalogue and approval.installed_sha256 != listing.sha256:
            return listing  # The user's own, by the same name: no update must replace it.
        return listing.but(state="installed" if approval.installed_sha256 == listing.sha256 else "outdated")

    @contextmanager
    def _unpacked(self, listing: Listing) -> Iterator[PluginCode]:
        place, name = listing.location, listing.name
        kind = PurePosixPath(urlsplit(place).path if is_address(place) else place).suffix.lower()
        if kind not in (".py", ".whl") or name.startswith("."):
            raise errors.NotAPlugin(name=place)
        check_name(name)
        data = fetch(place, self._settings, self._job)
        if (found := hashlib.sha256(data).hexdigest()) != listing.sha256:
            raise errors.WrongHash(name=name, found=found, wanted=listing.sha256)
        self._plugins.folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=self._plugins.folder) as scratch:
            path = Path(scratch, f"{name}.py" if kind == ".py" else name)
            if kind == ".py":
                path.write_bytes(data)
            else:
                _unzip(data, path)
            if (code := PluginCode.at(path)) is None:
                raise errors.NotAPlugin(name=place)
            yield code


def _unzip(data: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as wheel:
            if sum(member.file_size for member in wheel.infolist()) > MOST_BYTES:
                raise errors.TooLarge(name=folder.name, limit=size(MOST_BYTES))
            wheel.extractall(folder)
    except zipfile.BadZipFile:
        raise errors.NotAPlugin(name=folder.name) from None
