"""Works out one study's jobs from the declarations, for the workflow and the API alike."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import Any

from recmem.base.fingerprints import code_digest, digest, source_of
from recmem.base.packing import pack
from recmem.steps.declaration import Arguments, Declaration, Made, Step
from recmem.steps.job import Job
from recmem.steps.references import Code, Found, Joined, Product, references

# It reads and writes every job's files.
RUNNER = Code("recmem.workflow.runner:main")


class Graph:
    """`owner` is what the declarations' callables take. It has a `folder`, a `note` and `omits`."""

    def __init__(self, owner: Any, declarations: Iterable[Declaration]) -> None:
        self.owner = owner
        self._homes = {step.name: (each, step) for each in declarations for step in each.steps}
        self.steps = {name: step for name, (_, step) in self._homes.items()}
        self.makers = {name: step for step in self.steps.values() for name in step.products}
        self._jobs: dict[str, dict[str, Job]] = {}

    def left_out(self, step: Step) -> str:
        """The reason why the step does not run here, if there is one."""
        if reason := self.owner.omits(self._homes[step.name][0]) or step.unless(self.owner):
            return reason
        makers = (self.makers[need.rpartition("=")[2]] for need in step.needs)
        return next(filter(None, map(self.left_out, makers)), "")

    def jobs(self, step: Step) -> dict[str, Job]:
        """By part. The one job of a step without parts is under ""."""
        if step.name not in self._jobs:
            shared: Arguments = {
                n.partition("=")[0]: Made(n.rpartition("=")[2]) for n in step.needs
            }
            shared |= step.arguments(self.owner)
            shared |= {"found": self.found(step.wants, step)} if step.wants else {}
            parts = step.parts(self.owner) if step.parts else {"": {}}
            self._jobs[step.name] = {p: self._job(step, p, shared | a) for p, a in parts.items()}
        return self._jobs[step.name]

    def product(self, name: str, part: str | None = None) -> Product | Joined:
        step = self.makers[name]
        if step.parts and part is None:
            return Joined([_product(job, name) for job in self.jobs(step).values()])
        return _product(self.jobs(step)[part or ""], name)

    def found(self, patterns: Sequence[str], but: Step | None = None) -> Found:
        """The products whose paths match."""
        reasons = {
            name: self.left_out(maker)
            for name, maker in self.makers.items()
            if any(fnmatchcase(maker.products[name], each) for each in patterns)
            and maker is not but
        }
        products = {name: self.product(name) for name, reason in reasons.items() if not reason}
        return Found(products, {name: reason for name, reason in reasons.items() if reason})

    def _job(self, step: Step, part: str, arguments: dict[str, Any]) -> Job:
        folder, function = self.owner.folder, Code(step.function)
        arguments, simulated = self._linked(arguments), bool(self.owner.note)
        outputs = {n: f"{folder}/{path.format(part=part)}" for n, path in step.products.items()}
        used = [RUNNER, function, *(r for r in references(arguments) if isinstance(r, Code))]
        code = [code_digest(source_of(each.name.partition(":")[0])) for each in used]
        recipe = digest(pack([code, function, arguments, outputs, simulated]))
        name = f"{step.name}/{part}" if part else step.name
        return Job(name, function, arguments, folder, outputs, simulated, recipe)

    def _linked(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._linked(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._linked, value))
        return self.product(value.name, value.part) if isinstance(value, Made) else value


def _product(job: Job, name: str) -> Product:
    return Product(name, job.outputs[name], job.receipt, job.recipe, job.simulated)
