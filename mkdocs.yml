site_name: ihmm-narratives
use_directory_urls: false  # so that the built pages also open as files
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/hooks.py]
extra_css: [style.css]

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # Nothing is fetched from another server.
  features: [content.code.copy, navigation.footer]

markdown_extensions:
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.superfences
  - tables
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            extensions: [docs/docstrings.py]
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_labels: false
            members_order: source
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            line_length: 80
            docstring_section_style: list
            docstring_options: {warn_missing_types: false}
            filters: ["!^_"]

nav:
  - Start: index.md
  - Tutorial: tutorial.md
  - Tutorial on gaze: tutorial-gaze.md
  - Tutorial on images: tutorial-images.md
  - How to:
      - how-to/transcripts.md
      - how-to/tables.md
      - how-to/recordings.md
      - how-to/utterances.md
      - how-to/concepts.md
      - how-to/fit.md
      - how-to/codes.md
      - how-to/coding.md
      - how-to/report.md
      - how-to/compare.md
      - how-to/paper.md
      - how-to/classify.md
      - how-to/topics.md
      - how-to/agreement.md
      - how-to/fixations.md
      - how-to/gaze.md
      - how-to/speech-and-gaze.md
      - how-to/search.md
      - how-to/group.md
      - how-to/results.md
      - how-to/ihmm.md
  - Notebooks:
      - notebooks/1-fitting-patterns.md
      - notebooks/2-comparing-transitions.md
      - notebooks/3-other-sequences.md
      - notebooks/4-classifying.md
      - notebooks/5-topics-and-agreement.md
      - notebooks/6-from-codes-to-a-paper.md
      - notebooks/7-gaze.md
  - Glossary: glossary.md
  - Reference:
      - reference/commands.md
      - reference/files.md
      - reference/study.md
      - reference/parts.md
      - reference/ihmm.md
  - Methods:
      - Concepts: methods/concepts.md
      - Utterances: methods/utterances.md
      - The infinite HMM: methods/model.md
      - Bags and vectors: methods/emissions.md
      - Stability: methods/stability.md
      - Patterns: methods/patterns.md
      - Stability: methods/stability.md
      - Inferred codes: methods/coding.md
      - Comparisons: methods/compare.md
      - Centralities and styles: methods/styles.md
      - Classification: methods/classify.md
      - Topics and agreement: methods/topics.md
      - Fixations: methods/fixations.md
      - Gaze: methods/gaze.md
      - Gaze with speech: methods/alignment.md
      - Search: methods/search.md
      - Grouping: methods/group.md
  - Measurements:
      - Reading: measurements/reading.md
      - Concepts: measurements/concepts.md
      - Utterances: measurements/utterances.md
      - The infinite HMM: measurements/model.md
      - Patterns: measurements/patterns.md
      - Inferred codes: measurements/coding.md
      - Comparisons: measurements/compare.md
      - Intervals and styles: measurements/styles.md
      - Classification: measurements/classify.md
      - Topics: measurements/topics.md
      - Fixations: measurements/fixations.md
      - Gaze: measurements/gaze.md
      - Gaze with speech: measurements/alignment.md
      - Search: measurements/search.md
      - Grouping: measurements/group.md
      - Scaling: measurements/scaling.md
  - Contributing: contributing.md
