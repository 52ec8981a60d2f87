"""config/config.yaml: the settings that all studies share."""

from pydantic import PositiveInt

from recmem.analyses.mimicry.settings import MimicrySettings
from recmem.base.settings import Settings
from recmem.network.settings import NetworkSettings
from recmem.rt.settings import RtSettings

SEED = 1


class Config(Settings):
    seed: int = SEED
    participants_per_job: PositiveInt = 32
    mimicry: MimicrySettings = MimicrySettings()
    rt: RtSettings = RtSettings()
    network: NetworkSettings = NetworkSettings()
