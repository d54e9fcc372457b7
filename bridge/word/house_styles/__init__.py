"""House styles: what each paragraph is for, and how a style makes it look. New and restyled documents share them."""
