from recmem.base.settings import read_yaml, validated
from recmem.data.drafts.trials import draft_trials
from recmem.data.read import read_data
from recmem.data.source import Source


def read_study(path, data):
    values = read_yaml(path)
    keys = {key: values[key] for key in values if key in Source.model_fields}
    keys["trials" if "trials" in keys else "counts"] = data
    unit = values.get("rt", {}).get("unit", "ms")
    return read_data(validated(Source, keys, path.name), path.name, unit)


def read_draft(data, folder, draft=draft_trials):
    study = folder / "draft.yaml"
    study.write_text(draft(data, "my data/#1.csv"), encoding="utf-8")
    assert "my data/#1.csv" in read_yaml(study).values()
    return read_study(study, data)
