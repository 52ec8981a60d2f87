"""A report as one self-contained HTML page."""

import base64
import platform
from importlib.metadata import version

import jinja2
from markupsafe import Markup

from recmem.presentation.blocks import Link, Picture, Section, Table

PACKAGES = ("recmem", "snakemake", "numpy", "scipy", "pandas", "numba", "matplotlib")
TEMPLATE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title }}</title>
<style>
body { font: 16px/1.5 Georgia, serif; color: #1a1a1a; background: #fff; max-width: 56rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1, h2, nav, table, figcaption, .note, .banner { font-family: system-ui, sans-serif; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #ccc; font-size: 1.25rem; }
nav { font-size: .85rem; }
nav a { color: #0072b2; margin-right: .8rem; display: inline-block; }
.banner { background: #fff4d6; border-left: 4px solid #e69f00; padding: .5rem .8rem; }
figure { margin: 1.5rem 0; }
figcaption, .note { font-size: .85rem; margin: .3rem 0; }
img { max-width: 100%; zoom: .62; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: .85rem; border-block: 1.5px solid #1a1a1a; }
th { border-bottom: 1px solid #1a1a1a; }
th, td { padding: .15rem .6rem; text-align: right; font-variant-numeric: tabular-nums; }
.text { text-align: left; }
</style>
</head>
<body>
<h1>{{ title }}</h1>
{% if banner %}<p class="banner">{{ banner }}</p>{% endif %}
<nav>
{% for section in sections %}<a href="#s{{ loop.index }}">{{ section.title }}</a> {% endfor %}
</nav>
{% for section in sections %}
<h2 id="s{{ loop.index }}">{{ section.title }}</h2>
{% for block in section.blocks %}
{% if block is string %}
<p>{{ block }}</p>
{% elif block is picture %}
<figure>
<img alt="{{ block.caption }}" src="data:image/png;base64,{{ block.png | embed }}">
<figcaption>{{ block.caption }}</figcaption>
</figure>
{% elif block is table %}
<figure>
<figcaption><b>{{ block.caption }}</b></figcaption>
<div class="scroll"><table>
{% for row in [block.header] + block.rows %}
{% set tag = "th" if loop.first else "td" %}
<tr>
{% for cell in row %}
<{{ tag }}{% if loop.index <= block.text_columns %} class="text"{% endif %}>{{ cell }}</{{ tag }}>
{% endfor %}
</tr>
{% endfor %}
</table></div>
{% if block.note %}<p class="note"><i>Note.</i> {{ block.note }}</p>{% endif %}
</figure>
{% else %}
<ul>{% for item in block %}<li>{{ item }}</li>{% endfor %}</ul>
{% endif %}
{% endfor %}
{% endfor %}
</body>
</html>
"""


def page(title: str, sections: list[Section], banner: str = "") -> str:
    templates = jinja2.Environment(autoescape=True, trim_blocks=True, finalize=_linked)
    templates.filters["embed"] = lambda png: base64.b64encode(png.read_bytes()).decode()
    templates.tests["picture"] = lambda block: isinstance(block, Picture)
    templates.tests["table"] = lambda block: isinstance(block, Table)
    return templates.from_string(TEMPLATE).render(title=title, sections=sections, banner=banner)


def _linked(value: object) -> object:
    if isinstance(value, Link):
        return Markup('<a href="{}">{}</a>').format(value.target, value.text)
    return value


def provenance(seed: int) -> Section:
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    text = f"Seed {seed}. Python {platform.python_version()}, {versions}."
    return Section("Versions and seed", [text])
