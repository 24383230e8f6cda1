# The course through conda, and on Binder: `conda env create`, `conda activate forestlab`, `forestlab start`.
name: forestlab
channels:
  - conda-forge
dependencies:
  - python=3.12
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - matplotlib-base>=3.8
  - nbgrader>=0.9.5,<0.10
  - numpy>=1.26
  - scikit-learn>=1.4
  - pip
  - pip:
      - -e .
