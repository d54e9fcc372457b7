"""Chinese invoices (发票) as a ledger, from their XML, OFD, PDF or a picture, with no model."""
