"""The first thing that either program runs: from here on, both import from one archive in lib/.

PyInstaller has no setting for this, and would put 20 MB of modules in each.
"""

import sys
from contextlib import suppress

import pyimod02_importers

_archive = pyimod02_importers.pyz_archive
# A damaged archive is left alone. Each program holds enough modules to say what is wrong.
with suppress(Exception):
    vars(_archive).update(vars(type(_archive)(f"{vars(sys)['_MEIPASS']}/modules.pyz")))
