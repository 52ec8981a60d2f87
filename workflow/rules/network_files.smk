import yaml

from recmem.network.settings import LISTS, MATERIALS
from recmem.network.user_files import fingerprint, image_files, image_pixels
from recmem.workflow.plan import spans

NETWORK_TABLES = ["selection", "net1", "errors", "error_tests", "matching", "retention"]
BEHAVIOUR_TABLES = ["long_responses", "behaviour_tests", "exclusions"]
# The figures drawn from tables: file, then title, function in recmem.plots.network and tables.
NETWORK_FIGURES = {
    "figure2_errors": ("Figure 2", "draw_errors", ["errors", "learning_curves"]),
    "matching": ("Matching models", "draw_matching", ["matching"]),
    "retention": ("Self-refreshing", "draw_retention", ["retention"]),
    "figure3_long_responses": ("Figure 3", "draw_long_responses", ["long_responses"]),
}
BEHAVIOUR_FIGURES = ["figure3_long_responses"]


def network_targets():
    """The report, and any stimuli made earlier, so that they never lag behind their bases."""
    if not CONFIG.network.enabled:
        return []
    stimuli = expand("results/network/stimuli/group_{group}/trials.csv", group=LISTS)
    return ["results/network/report.html", *(path for path in stimuli if Path(path).exists())]


def network_leftovers():
    """Outputs that an earlier configuration made and this one would not renew."""
    if CONFIG.network.behaviour.file:
        return []
    return network_tables(BEHAVIOUR_TABLES) + network_figures(BEHAVIOUR_FIGURES)


def network_tables(names):
    return expand("results/network/tables/{name}.csv", name=names)


def network_figures(names):
    return expand("results/network/figures/{name}.{kind}", name=names, kind=["png", "pdf"])


def network_table(name, title):
    return described(network_tables(name)[0], f"network_{name}", "Tables", title)


def still_wanted(paths):
    return [path for path in paths if path not in network_leftovers()]


def net2_shards(wildcards):
    shards = spans(CONFIG.network.net2.replications, CONFIG.network.net2.shard_size)
    pattern = "results/network/net2/{material}_{target_list}_{span}.npz"
    return expand(pattern, material=MATERIALS, target_list=LISTS, span=shards)


def network_settings(*keys, seeded=True):
    """A stage's settings: its wildcards, and only the named keys of `network`, such as net2.loss."""
    wanted = {}
    for section, _, key in (name.partition(".") for name in keys):
        wanted[section] = {*wanted.get(section, ()), key} if key else True
    values = {"network": CONFIG.network.model_dump(mode="json", include=wanted)}
    if seeded:
        values["seed"] = CONFIG.seed
    return lambda wildcards: {**dict(wildcards.items()), **values}


def item_settings(wildcards):
    if not (images := CONFIG.network.images):
        return network_settings("walks")(wildcards)
    contents = [fingerprint(image_files(folder)) for folder in (images.list_a, images.list_b)]
    return {**network_settings("images")(wildcards), "contents": contents}


def base_settings(wildcards):
    source = "reinjections" if wildcards.material == "pseudo" else "distortion"
    return network_settings("selection", source)(wildcards)


def base_source(wildcards):
    net1 = f"results/network/net1/{wildcards.target_list}.npz"
    return net1 if wildcards.material == "pseudo" else []


def behaviour_settings(wildcards):
    file = CONFIG.network.behaviour.file
    contents = fingerprint([file] if file else [])
    return {**network_settings("behaviour", seeded=False)(wildcards), "contents": contents}


def network_report_settings(wildcards):
    paper = yaml.safe_load(Path(PROJECT, "resources", "musca.yaml").read_text(encoding="utf-8"))
    return {"seed": CONFIG.seed, "network": CONFIG.network.model_dump(mode="json"), "paper": paper}


def network_needs(mem_mb, base_copies=0, work=lambda network: 0):
    """`base_copies` counts single-precision copies of a base; `work` counts patterns processed."""
    network = CONFIG.network

    def pixels():
        return image_pixels(network.images.list_a) if network.images else network.walks.size**2

    def minutes(wildcards):
        # A pattern takes about half a nanosecond per pixel and hidden unit. Allow four times that.
        return 5 + work(network) * pixels() * network.learning.hidden_units * 2e-9 / 60

    return needs(
        lambda wildcards: mem_mb + base_copies * network.selection.size * pixels() * 4e-6, minutes
    )


def net1_work(network):
    items = len(image_files(network.images.list_a)) if network.images else network.walks.per_list
    return network.net1.max_epochs * items


def base_work(network):
    return network.selection.max_candidates * (1 + network.reinjections) / 4


def net2_work(network):
    return network.net2.shard_size * network.net2.epochs * network.selection.size


def retention_work(network):
    refresh, items = network.refresh, net1_work(network) / network.net1.max_epochs
    return 4 * refresh.transferred + 6 * refresh.epochs * items * (1 + refresh.rehearsed_per_item)
