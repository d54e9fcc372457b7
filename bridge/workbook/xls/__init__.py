"""An .xls as an .xlsx. xlrd reads its values and looks. What xlrd skips is read here, as [MS-XLS] describes it."""
