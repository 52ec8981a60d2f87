def rt_outputs(study):
    """The final outputs of one study's response-time branch, as named inputs of its report."""
    plan, tables = PLANS[study], f"results/{study}/tables"
    if not plan.has_rt:
        return {}
    outputs = {name: f"{tables}/{name}.csv" for name in ("rt_means", "rt_states", "rt_anova")}
    outputs["rt_remarks"] = f"results/{study}/rt/remarks.json"
    for kind in ("png", "pdf"):
        outputs[f"rt_{kind}"] = f"results/{study}/figures/figure7_rt.{kind}"
    if plan.has_p_detect:
        names = ("rt_effects", "rt_model", "rt_random", "rt_bootstrap")
        outputs |= {name: f"{tables}/{name}.csv" for name in names}
        outputs |= {f"rt_{kind}": f"{tables}/table2.{kind}" for kind in ("md", "tex")}
    return outputs


def rt_shards(wildcards):
    """A shard is named by its samples, so that asking for more keeps the shards already made."""
    settings = PLANS[wildcards.study].study.rt
    total, size = settings.bootstrap, settings.shard_size
    spans = [(done + 1, min(done + size, total)) for done in range(0, total, size)]
    return [f"results/{wildcards.study}/rt/bootstrap/{first}-{last}.json" for first, last in spans]


def rt_shard_settings(wildcards):
    samples = {"first": int(wildcards.first), "last": int(wildcards.last)}
    return {"seed": CONFIG.seed, "study": wildcards.study, **samples}


def rt_shard_minutes(wildcards):
    samples = int(wildcards.last) - int(wildcards.first) + 1
    return 5 + samples * PLANS[wildcards.study].trial_count / 5e7


def rt_simulated(wildcards):
    return {"simulated": bool(PLANS[wildcards.study].note)}


def rt_model_settings(wildcards):
    return {"trimmed_fit": PLANS[wildcards.study].study.rt.trimmed_fit, **rt_simulated(wildcards)}


def rt_note(wildcards):
    return {"note": PLANS[wildcards.study].note}


def rt_needs(mem_mb, mb_per_million_trials):
    def millions(wildcards):
        return PLANS[wildcards.study].trial_count / 1e6

    return needs(
        lambda wildcards: mem_mb + mb_per_million_trials * millions(wildcards),
        lambda wildcards: 5 + millions(wildcards),
    )
