"""Build from the top folder: sphinx-build -W -c docs . docs/_build/html

The whole repository is the source, so the same links work on GitHub and on the site.
"""

import nbformat
from docutils import nodes
from latex2mathml.converter import convert

project = "rugbylab"
copyright = "The rugbylab contributors"
language = "en"
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**", "datasets/**.md", "notebooks/**.ipynb"]
exclude_patterns = ["docs/_build", "**.ipynb_checkpoints", ".*"]
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

default_role = "code"
autodoc_default_options = {"members": True}
autodoc_typehints = "none"
napoleon_use_ivar = True
napoleon_use_param = False

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_code_prompt_show = "Show the solution"
nb_code_prompt_hide = "Hide the solution"
nb_execution_mode = "off"  # the committed outputs are the tested ones

html_theme = "furo"
html_title = "rugbylab"
html_extra_path = ["_root"]
html_static_path = ["_static"]
html_css_files = ["notebooks.css"]
html_copy_source = False
html_math_renderer = "mathml"


def skip_routing(app, what, name, *_):
    """Hide the methods that scikit-learn adds to every estimator for its own use."""
    return True if name.endswith(("_request", "_routing")) else None


def fold_cells(app, page, source):
    """Fold a notebook's solutions away, and drop its Colab cell."""
    if page.startswith("notebooks/"):
        notebook = nbformat.reads(source[0], as_version=4)
        for tags in (cell.metadata.get("tags", []) for cell in notebook.cells):
            tags += ["hide-cell"] if "solution" in tags else []
            tags += ["remove-cell"] if "setup" in tags else []
        source[0] = nbformat.writes(notebook)


def write_maths(writer, node):
    """Write MathML, which browsers draw themselves. MathJax would need a network."""
    display = "block" if isinstance(node, nodes.math_block) else "inline"
    writer.body.append(convert(node.astext(), display=display))
    raise nodes.SkipNode


def setup(app):
    app.add_html_math_renderer("mathml", (write_maths, None), (write_maths, None))
    app.connect("autodoc-skip-member", skip_routing)
    app.connect("source-read", fold_cells)
