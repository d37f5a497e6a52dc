# From the repository's root:
#   conda env create -f environment.yml     (or: micromamba create -f environment.yml)
#   conda activate linklab
#   linklab start
name: linklab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - beautifulsoup4>=4.13
  - filelock>=3.16
  - ipywidgets>=8.1,<9
  - jinja2>=3.1
  - jupyterlab>=4.6,<5
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - markdown-it-py>=3
  - matplotlib-base>=3.10
  - mdit-py-plugins>=0.4
  - msgspec>=0.19
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.3
  - numpy>=2.2
  - pandas>=3.0,<4
  - pillow>=11
  - psutil>=6
  - scipy>=1.15
  - statsmodels>=0.15,<0.16
  - tqdm>=4.66
  - pip
  # On Linux this also brings the grader's landlockpy and seccompy, which conda-forge lacks.
  - pip:
      - --editable .
