name: Portable folders

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a Linux folder needs a C library as new as the one that it was built with.
        system: [windows-latest, macos-latest, ubuntu-22.04]
    runs-on: ${{ matrix.system }}
    env:
      PYTHONUTF8: "1"
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python build/portable.py
      - name: Open the window from a folder with a Chinese name, and run a job in it
        timeout-minutes: 15
        run: |
          sums=(dist/*.sha256)
          DESKHAND_ARCHIVE="${sums[0]%.sha256}" python build/test.py -m slow tests/portable/test_first_job.py
      - name: Run commands in Windows PowerShell
        if: runner.os == 'Windows'
        run: python build/test.py tests/workspace/commands/test_powershell.py
      - uses: actions/upload-artifact@v4
        with:
          name: Deskhand-${{ runner.os }}
          path: dist/Deskhand-*
          if-no-files-found: error
