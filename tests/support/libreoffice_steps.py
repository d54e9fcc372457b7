"""Has LibreOffice make steps itself: libreoffice_steps.py JOBS. It runs in the Python that has LibreOffice's `uno`.

JOBS is a JSON file with the steps for each file, by its path. The files are changed in place."""

import json
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(1200):
        try:
            return resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext").ServiceManager
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def make(sheet, step):
    action, cells = step["action"], sheet.getCellRangeByName(step.get("range", "A1")).RangeAddress
    verb, _, noun = action.partition("_")
    way = step.get("shift", noun).upper()
    if verb == "insert":
        sheet.insertCells(cells, uno.Enum("com.sun.star.sheet.CellInsertMode", way))
    elif verb == "delete":
        sheet.removeRange(cells, uno.Enum("com.sun.star.sheet.CellDeleteMode", way))
    elif action == "move_cells":
        sheet.moveRange(sheet.getCellRangeByName(step["to"]).CellAddress, cells)
    else:
        sheet.Name = step["to"]


def review(services, document, steps):
    commands = {"accept_changes": ".uno:AcceptAllTrackedChanges", "reject_changes": ".uno:RejectAllTrackedChanges"}
    dispatcher = services.createInstance("com.sun.star.frame.DispatchHelper")
    for step in steps:
        dispatcher.executeDispatch(document.CurrentController.Frame, commands[step["action"]], "", 0, ())


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
    pipe = f"pipe,name={uuid.uuid4().hex};urp"
    office = subprocess.Popen(
        ["soffice", "--headless", f"-env:UserInstallation={Path(profile).as_uri()}", f"--accept={pipe};"]
    )
    services = connect(pipe)
    desktop = services.createInstance("com.sun.star.frame.Desktop")
    try:
        for path, steps in json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")).items():
            book = desktop.loadComponentFromURL(
                Path(path).as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),)
            )
            if path.endswith(".docx"):
                review(services, book, steps)
            else:
                for step in steps:
                    make(book.Sheets.getByName(step["sheet"]), step)
                book.calculateAll()
            book.store()
            book.close(True)
    finally:
        desktop.terminate()
        office.wait()
