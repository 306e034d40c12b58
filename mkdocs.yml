site_name: rmodels
site_description: Regression modelling in Python with R's formulas and R's exact output
site_dir: build/site
use_directory_urls: false # so that the built pages open straight from a folder
watch: [rmodels]

theme:
  name: material
  font: false
  icon: { logo: material/chart-scatter-plot }
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }
extra_css: [style.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

hooks: [tools/manual/pages.py]

plugins:
  - search
  - awesome-nav # the order of the pages is in docs/.nav.yml
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [tools/manual/docstrings.py]
            docstring_section_style: list
            line_length: 88
            separate_signature: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false

validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
