"""Old and other formats of documents and decks. Each becomes a .docx or a .pptx, which the usual code takes on."""
