"""What every format's reader returns: passages of text that know their place."""
