"""From text and rules at positions on a page to paragraphs and tables, for PDFs, OFD files and scans alike."""
