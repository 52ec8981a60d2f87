"""One call of a step's function, with all that decides its result."""

from dataclasses import dataclass
from typing import Any

from recmem.steps.references import Code, Loader, Product, loaded, references


@dataclass(frozen=True)
class Job:
    name: str
    function: Code
    arguments: dict[str, Any]
    folder: str
    outputs: dict[str, str]  # each product's path; that of a folder ends in /
    simulated: bool
    recipe: str  # a hash of the code and the arguments, and so of all the jobs before this one

    @property
    def receipt(self) -> str:
        return receipt_path(self.folder, self.name)

    @property
    def inputs(self) -> list[Product]:
        return [each for each in references(self.arguments) if isinstance(each, Product)]

    def run(self, load: Loader) -> dict[str, Any]:
        """Calls the function. It gives its one product, or several by name or in order."""
        made = loaded(self.function, load)(**loaded(self.arguments, load))
        if len(self.outputs) == 1:
            return dict.fromkeys(self.outputs, made)
        in_order = [made[name] for name in self.outputs] if isinstance(made, dict) else made
        return dict(zip(self.outputs, in_order, strict=True))


def receipt_path(folder: str, job: str) -> str:
    return f"{folder}/.receipts/{job}.json"
