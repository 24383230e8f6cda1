# The course through conda, and on Binder. See docs/learning.md.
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
  - psutil>=5.9
  - scikit-learn>=1.4
  - tqdm>=4.60
  - pip
  - pip:
      - -e .
