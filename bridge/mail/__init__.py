"""Saved mail, in whichever format, as its headers, its body and its attachments."""
