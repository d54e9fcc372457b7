""".doc and .ppt, which libraries convert."""
