"""What the network's declaration may know: its settings, and the files that the user supplies."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from recmem.network.settings import LISTS, NetworkSettings
from recmem.network.user_files import image_files, image_pixels


@dataclass(frozen=True)
class NetworkRun:
    settings: NetworkSettings
    seed: int
    name: ClassVar[str] = "network"
    folder: ClassVar[str] = "results/network"
    note: ClassVar[str] = ""

    def omits(self, _: object) -> str:
        """Nothing: with `enabled: false`, its files are still made when asked for by name."""
        return ""

    @property
    def stimuli(self) -> list[str]:
        return [f"{self.folder}/stimuli/group_{group}/trials.csv" for group in LISTS]

    @property
    def targets(self) -> list[str]:
        """The report, and any stimuli made earlier, so that they never lag behind their bases."""
        made = [path for path in self.stimuli if Path(path).exists()]
        return [f"{self.folder}/report.html", *made] if self.settings.enabled else []

    @property
    def images(self) -> list[list[Path]]:
        own = self.settings.images
        return [image_files(own.list_a), image_files(own.list_b)] if own else []

    @property
    def pixels(self) -> int:
        own = self.settings.images
        return image_pixels(own.list_a) if own else self.settings.walks.size**2

    @property
    def items(self) -> int:
        return len(self.images[0]) if self.images else self.settings.walks.per_list

    def input_files(self) -> list[Path]:
        judgments = self.settings.behaviour.file
        return [file for own in self.images for file in own] + ([judgments] if judgments else [])

    def using(self, *keys: str, seeded: bool = True) -> dict[str, Any]:
        """Arguments with only these settings, such as net2.loss, so that no other reruns a job."""
        wanted: dict[str, Any] = {}
        for section, _, key in (name.partition(".") for name in keys):
            wanted[section] = {*wanted.get(section, ()), key} if key else True
        settings = NetworkSettings(**self.settings.model_dump(include=wanted))
        return {"settings": settings} | ({"seed": self.seed} if seeded else {})
