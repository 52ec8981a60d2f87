"""The UVSD's population model for six ratings, written out in NumPyro with recmem's default priors.

It imports nothing of recmem. Arguments: counts (.npy, by person, tree and rating, with the new
items' tree last), and the file for the draws. It prints the CPU seconds of compiling and sampling.
"""

import sys
import time

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax.scipy.stats import norm
from numpyro import distributions as dist
from numpyro import sample

numpyro.enable_x64()
Z95 = 1.959964


def model(counts):
    strengths = counts.shape[1] - 1
    # Each μ, log σ, the middle criterion and the four log gaps: 95% of each mean's prior.
    ends = [(-1.5, 4.5)] * strengths + [np.log([0.499, 2.999]), (-3, 3)]
    low, high = np.array(ends + [np.log([0.6 / 7, 0.6 * 7])] * 4).T
    width = (high - low) / (2 * Z95)
    mean = sample("mean", dist.Normal((low + high) / 2, width))
    own = sample("own", dist.HalfNormal(width[:-4] * np.array([2 / 3] * strengths + [0.6, 0.5])))
    shared = 0.75 * width[-1] * jnp.sqrt(2 * sample("shared", dist.Gamma(0.25)))
    unlike = sample("unlike", dist.Normal(jnp.zeros(4), 0.4))
    sd = numpyro.deterministic("sd", jnp.append(own, shared * jnp.exp(unlike - unlike.mean())))
    factor = sample("factor", dist.LKJCholesky(len(low), 1.0))
    scores = sample("scores", dist.Normal(jnp.zeros((len(counts), len(low))), 1))
    latent = mean + sd * (scores @ factor.T)
    mu = jnp.pad(latent[:, :strengths], ((0, 0), (0, 1)))
    sigma = jnp.where(np.arange(strengths + 1) < strengths, 0.001 + jnp.exp(latent[:, -6, None]), 1)
    steps = jnp.cumsum(jnp.pad(jnp.exp(latent[:, -4:]), ((0, 0), (1, 0))), axis=1)
    criteria = latent[:, -5, None] + steps - steps[:, 2, None]
    below = norm.cdf((criteria[:, None] - mu[..., None]) / sigma[..., None])
    p = jnp.diff(below, axis=2, prepend=0.0, append=1.0)
    numpyro.factor("counts", jnp.sum(counts * jnp.log(jnp.maximum(p, 1e-100))))


start = time.process_time()
sampler = numpyro.infer.MCMC(
    numpyro.infer.NUTS(model), num_warmup=500, num_samples=1000, num_chains=2, progress_bar=False
)
sampler.run(jax.random.key(1), np.load(sys.argv[1]))
draws = sampler.get_samples(group_by_chain=True)
np.save(sys.argv[2], np.concatenate([draws["mean"], draws["sd"]], axis=2))
print(time.process_time() - start)
