"""Sphinx's settings. `course release` writes the pages beside this file."""

project = html_title = "Tool calling"
language = "en_GB"
extensions = ["myst_parser"]
myst_heading_anchors = 3
smartquotes = False
# Notebook cells may hold magics, such as %%writefile, which are not Python.
suppress_warnings = ["misc.highlighting_failure"]

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_use_index = False
