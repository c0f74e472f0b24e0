"""Build from the top folder: sphinx-build -W -c docs . docs/_build/html

The whole repository is the source, so the same links work on GitHub and on the site.
"""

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
nb_execution_mode = "off"  # the committed outputs are the tested ones

html_theme = "furo"
html_title = "rugbylab"
html_extra_path = ["_root"]
html_copy_source = False


def setup(app):
    """Hide the methods that scikit-learn adds to every estimator for its own use."""

    def skip(app, what, name, *_):
        return True if name.endswith(("_request", "_routing")) else None

    app.connect("autodoc-skip-member", skip)
