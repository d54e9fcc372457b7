"""A result's notes as a model reads them."""


def said(notes):
    return " ".join(note.text.en for note in notes)
