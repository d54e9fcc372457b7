"""What every format's reader returns: passages of text that know their place, or the reason why it can't."""
